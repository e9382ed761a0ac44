export { type Client, createClient, type Listing, type Upload } from './client.js';
export { CaselineError } from './error.js';
export type * from './operations.generated.js';
export type { CallOptions, ClientOptions } from './transport.js';
