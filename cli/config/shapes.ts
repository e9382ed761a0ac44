import Type from 'typebox';

export const exactly = { additionalProperties: false };

export const Callable = Type.Function([], Type.Unknown());

/** Node's timers take no more. */
export const Limit = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });
