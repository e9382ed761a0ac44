import { createHash } from 'node:crypto';
import { canonicalJson } from '../engine/json-values.js';

export const digestOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export const digestOfJson = (value: unknown): string => digestOf(canonicalJson(value));
