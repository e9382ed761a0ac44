// What the options of commands take. It stands apart so that a command line is parsed before any server code is loaded.

export const roles = ['api', 'processor', 'worker', 'lists'] as const;
export type Role = (typeof roles)[number];

/** In the order in which an administrator must apply them. */
export const setupParts = ['topics', 'acls', 'schemas', 'sql', 'lists-sql', 'connector'] as const;
export type SetupPart = (typeof setupParts)[number];
