import type { Environment } from './expression.js';

/** In the form of version 4. It comes from the environment's series, so it is repeatable, and no secret. */
export const randomUuid = (environment: Environment): string =>
  'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) => {
    const digit = Math.floor(environment.random() * 16);
    return (place === 'x' ? digit : 8 + (digit % 4)).toString(16);
  });
