// Downloads the stack's servers into the cache ahead of their first use.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fetchJars } from '../cli/stack/jars.js';

const { signal } = new AbortController();
await fetchJars({ logFile: join(tmpdir(), `caseline-maven-${process.pid}.log`), onProgress: console.log, signal });
