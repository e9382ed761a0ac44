import type { PGlite } from '@electric-sql/pglite';

/** As much of Emscripten's file system in memory as a snapshot needs. */
interface FileSystem {
  root: FileNode;
  nameTable: (FileNode | undefined)[];
  streams: ({ shared: object } | null)[];
}

interface FileNode {
  mtime: number;
  usedBytes?: number;
  contents?: Uint8Array | Record<string, FileNode> | null;
}

/**
 * Copies a resting PGlite's memory and files, and returns what puts them back. That takes milliseconds, whatever the
 * schema, and also resets what no SQL can: transaction ids, where rows lie, and the plans that are cached.
 */
export function takeSnapshot({ Module: machine }: PGlite): () => void {
  const files = machine.FS as unknown as FileSystem;
  const memory = machine.HEAPU8.slice(0, usedLengthOf(machine.HEAPU8));
  const nodes = nodesUnder(files.root).map((node) => ({ node, was: { ...node, contents: contentsOf(node) } }));
  const names = [...files.nameTable];
  const streams = [...files.streams];
  const opened = streams
    .flatMap((stream) => (stream ? [stream, stream.shared] : []))
    .map((now) => ({ now, was: { ...now } }));

  return () => {
    machine.HEAPU8.set(memory);
    for (const { node, was } of nodes) {
      const isUntouched = ArrayBuffer.isView(node.contents) && node.mtime === was.mtime;
      Object.assign(node, was, { contents: isUntouched ? node.contents : contentsOf(was) });
    }
    files.nameTable = [...names];
    files.streams = [...streams];
    for (const { now, was } of opened) Object.assign(now, was);
  };
}

function usedLengthOf(memory: Uint8Array): number {
  const blankPage = Buffer.alloc(65_536);
  let length = memory.length;
  while (blankPage.equals(memory.subarray(length - blankPage.length, length))) length -= blankPage.length;
  return length;
}

function nodesUnder(node: FileNode): FileNode[] {
  const children = ArrayBuffer.isView(node.contents) ? [] : Object.values(node.contents ?? {});
  return [node, ...children.flatMap(nodesUnder)];
}

function contentsOf({ contents, usedBytes }: FileNode): FileNode['contents'] {
  return ArrayBuffer.isView(contents) ? contents.slice(0, usedBytes) : contents && { ...contents };
}
