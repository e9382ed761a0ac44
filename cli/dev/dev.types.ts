export interface DevOptions {
  project: string;
  stack: 'embedded' | 'kafka';
  open?: boolean;
}

/** What a process needs to know to serve a project. */
export interface Turn {
  /** The settings of the real servers. Without them it is embedded. */
  stack?: Record<string, string>;
  open?: boolean;
  /** On a reload: where the process before it served. */
  url?: string;
}

/** The paths that a project names. */
export interface Sources {
  models: string[];
  /** The files that were read as it loaded, such as contracts and imported JSON. Only a new process reads them again. */
  loaded: string[];
}

/** Between `caseline dev` and the process that runs the project's code. */
export type Order = { type: 'serve'; turn: Turn } | { type: 'deploy' };
export type Report = { type: 'loaded'; sources: Sources } | { type: 'serving'; url: string } | { type: 'stopping' };
