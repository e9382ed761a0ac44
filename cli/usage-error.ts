/** Something that the user can mend. It is printed as it is, with no stack. */
export class UsageError extends Error {}
