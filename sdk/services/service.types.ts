/** What signs in to a service. A client's id and secret are a username and a password. */
export type GivenCredentials = { token: string } | { username: string; password: string };

/** A system outside Caseline that handlers call. */
export interface ServiceConfig {
  /** `token` is read from `CASELINE_SERVICE_<NAME>_TOKEN`; `password` from `…_USERNAME` and `…_PASSWORD`. */
  credentials: 'token' | 'password';
  /** Only the workers of these pools need the credentials, and get them. By default all do. */
  pools?: string[];
  /** For `caseline dev` and tests, where no others are given. `caseline serve` never uses them. */
  standIn?: GivenCredentials;
}
