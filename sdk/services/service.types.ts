export interface OAuthClient {
  clientId: string;
  clientSecret: string;
  tokenUrl: string;
}

/** What signs in to a service. */
export type GivenCredentials = { token: string } | { username: string; password: string } | OAuthClient;

/** A system outside Caseline that the project calls. */
export interface ServiceConfig {
  /** Its OpenAPI or WSDL file, relative to the project. Its address is then read from `CASELINE_SERVICE_<NAME>_URL`. */
  contract?: string;
  /**
   * `token` is read from `CASELINE_SERVICE_<NAME>_TOKEN`; `password` from `…_USERNAME` and `…_PASSWORD`; `oauth` from
   * `…_CLIENT_ID`, `…_CLIENT_SECRET` and `…_TOKEN_URL`. Leave it out for a service that asks for none.
   */
  credentials?: 'token' | 'password' | 'oauth';
  /** The header that takes the bare token in place of `Authorization`, such as `X-API-Key`. */
  tokenHeader?: string;
  oauth?: {
    /** Sent with the request for a token, such as `scope`, `audience` or `resource`. */
    parameters?: Record<string, string>;
    /** Where the client's id and secret go. By default in the `header`. */
    secretIn?: 'header' | 'body';
  };
  /** How long a call may take. By default 30 seconds. */
  timeoutMs?: number;
  /** By default 10 MiB. */
  maxReplyBytes?: number;
  /** False for a service that does not keep to its own contract. */
  checkReplies?: boolean;
  /** Who needs its address and credentials, and gets them: pools by their names, and `beforeArchive`. By default every pool. */
  usedBy?: string[];
  /** For `caseline dev` and tests, where no others are given. `caseline serve` never uses them. */
  standIn?: { url: string } | (GivenCredentials & { url?: string });
}
