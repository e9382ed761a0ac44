/** What signs in to a service. A client's id and secret are a username and a password. */
export type GivenCredentials = { token: string } | { username: string; password: string };

/** A system outside Caseline that the project's code calls. */
export interface ServiceConfig {
  /** Its OpenAPI or WSDL file, relative to the project. */
  contract?: string;
  /** `token` is read from `CASELINE_SERVICE_<NAME>_TOKEN`; `password` from `…_USERNAME` and `…_PASSWORD`. */
  credentials: 'token' | 'password';
  /** Who needs the credentials, and gets them: pools by their names, and `beforeArchive`. By default every pool. */
  usedBy?: string[];
  /** For `caseline dev` and tests, where no others are given. `caseline serve` never uses them. */
  standIn?: GivenCredentials;
}
