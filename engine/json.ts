export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Values by name: a dossier, a task's result, a message's payload. */
export type Variables = { [name: string]: Json };
