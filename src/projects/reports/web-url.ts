const MAX_LENGTH = 2000;
/** What `URL` leaves as it is, and RFC 3986 does not allow there. */
const NOT_IN_A_URI = /[[\]{}|\\^`"<> #]|%(?![\da-f]{2})/gi;

/** A stranger's URL as a valid URI, if it leads to a web page. */
export function webUrl(text: string | null | undefined): string | undefined {
  const url = URL.parse(text ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || !/^[\w.-]+$/.test(url.hostname)) return undefined;
  const escaped = (part: string): string => part.replace(NOT_IN_A_URI, encodeURIComponent);
  const uri = url.origin + escaped(url.pathname + url.search) + (url.hash && `#${escaped(url.hash.slice(1))}`);
  return uri.length <= MAX_LENGTH ? uri : undefined;
}
