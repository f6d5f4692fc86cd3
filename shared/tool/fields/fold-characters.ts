const fullWidthOffset = 0xfee0;
/** No field's value is near this long, however it is padded. */
const longestFolded = 1000;

/** Makes spaces, dashes and full-width characters plain. NFKC would also make "52" of "5²". */
export function foldCharacters(text: string): string {
  if (text.length > longestFolded) return text;
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) =>
      String.fromCharCode(wide.charCodeAt(0) - fullWidthOffset),
    )
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/\u2019/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}
