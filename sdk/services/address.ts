/** Completes "… must", if the text cannot be the address of a service or of its tokens. */
export function faultOfAddress(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) return 'be an address that begins with https:// or http://';
  if (url.username || url.password) return 'hold no user or password, which have settings of their own';
  return undefined;
}

/** It sets parts of a copy and resolves nothing, so no path can lead to another host. */
export function urlBelow(address: string, path: string, query: string): URL {
  const url = new URL(address);
  if (path) url.pathname = url.pathname.replace(/\/+$/, '') + path;
  url.search = [url.search.slice(1), query].filter(Boolean).join('&');
  return url;
}
