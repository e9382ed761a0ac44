/** They say where a request goes or who sends it, or how its bytes are framed. So no assembler sets them. */
const own =
  /^(host|authorization|cookie|idempotency-key|traceparent|forwarded|via|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|content-(length|type|encoding)|accept-encoding|proxy-.*|x-(forwarded-.*|(original|rewrite)-ur[il]|(http-)?(host|method)(-override)?))$/;

/** Some servers take `_` for `-`. */
export const isOwnHeader = (name: string): boolean => own.test(name.toLowerCase().replaceAll('_', '-'));

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);
