/** The key under which a handler's result carries its callback. JSON leaves symbols out, so it never reaches the dossier. */
export const callbackKey = Symbol.for('caseline.callback');
