import type { Json } from '../../engine/json.js';

/** `public` is also for the people of the case, such as its applicant. */
export type Visibility = 'internal' | 'public';

export interface TimelineEntry {
  at: Date;
  /** The type of its step in the history, such as `TaskCompleted`; else `Commented` or `CommentRemoved`. */
  type: string;
  /** Null where the reader may not know. */
  actor: string | null;
  text: string;
  visibility: Visibility;
  elementId: string | null;
  elementName: string | null;
  taskId: string | null;
  commentId: string | null;
}

/** One change to one field of the dossier. Applied in order as a JSON Patch, with `after` as the value, they give the dossier. */
export interface TraceEntry {
  /** Of the case event whose transaction made it. */
  sequence: number;
  at: Date;
  actor: string;
  elementId: string | null;
  elementName: string | null;
  taskId: string | null;
  op: 'add' | 'replace' | 'remove';
  /** A JSON Pointer. */
  path: string;
  before?: Json;
  after?: Json;
}

export interface Comment {
  id: string;
  caseId: string;
  author: string;
  text: string;
  visibility: Visibility;
  createdAt: Date;
}
