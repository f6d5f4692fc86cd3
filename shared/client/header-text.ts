// A header carries only ASCII for certain, and loses the spaces at its ends. Other text goes as
// RFC 8187's extended value. So does text that looks like one, and no two texts share a spelling.
const PLAIN = /^(?! |UTF-8'')[ -~]*[!-~]$/;

/** Writes any text so that a header keeps it whole. Plain text stays as it is. */
export function writeHeaderText(text: string): string {
  return PLAIN.test(text) ? text : encode(text);
}

/** For a header that has commas between its items. */
export function writeHeaderList(items: string[]): string {
  return items.map((item) => (/,/.test(item) ? encode(item) : writeHeaderText(item))).join(',');
}

function encode(text: string): string {
  const escape = (sign: string): string => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  return `UTF-8''${encodeURIComponent(text).replace(/['()*]/g, escape)}`;
}
