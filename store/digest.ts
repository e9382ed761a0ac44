import { createHash } from 'node:crypto';
import { canonicalJson } from '../engine/json-values.js';

export const digestOfJson = (value: unknown): string => createHash('sha256').update(canonicalJson(value)).digest('hex');
