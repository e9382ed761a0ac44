export type * from './contract.js';
export type * from './json.js';
export { decodeXml, UnreadableFile } from './model/decode-xml.js';
export type { Finding } from './model/findings.js';
export type { Model } from './model/model.js';
export { readModels } from './model/read-models.js';
export type { ProcessState } from './state.js';
export { startCase, step } from './step.js';
export { variablesOf } from './variables.js';
