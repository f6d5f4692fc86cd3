import { isCurrencyCode } from '../../shared/tool/fields/find-currency.js';

export interface Token {
  text: string;
  /** Quoted, or capitalised in mid-sentence: likely a name. */
  isPhrase: boolean;
  /** What follows it in the message. */
  rest: string;
}

const month = String.raw`(?:[Jj]an|[Ff]eb|[Mm]ar|[Aa]pr|May|[Jj]un|[Jj]ul|[Aa]ug|[Ss]ep|[Oo]ct|[Nn]ov|[Dd]ec)[a-z]*`;
const day = String.raw`\d\d?(?:st|nd|rd|th)?`;
const capitalised = String.raw`(?!I\b)\p{Lu}[\p{L}'’]*(?:-\p{L}+)*(?![\p{L}\w@-]|\.\w)`;

export const spelledDate = new RegExp(`^(?:${month} ${day}|${day} ${month})(?:,? \\d{4})?$`);

const tokenPattern = new RegExp(
  [
    String.raw`["“](?<quoted>[^"”]+)["”]`,
    String.raw`(?<placeholder><\w+>)(?: \([^)]*\))?`,
    String.raw`\d{4}(?:(?:[\s.-]\d{4}){3}|[\s.-]\d{6}[\s.-]\d{5})\b`,
    String.raw`\d{4}[ -]\d{4}(?:[ -]\d{1,4}\b(?!/)){1,2}`,
    String.raw`\p{Sc}?\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d\d?)?(?![\d/])`,
    String.raw`(?:${month} ${day}|${day} ${month})\b(?:,? \d{4})?|${month} \d{4}\b`,
    String.raw`(?<=[^.!?\s] )(?<name>${capitalised}(?: ${capitalised})*)`,
    String.raw`[^\s,;:()!?"]+(?:(?:,(?=\d{2,3}\b(?!/))(?<!/\d+,|\d{4},)|:(?=[\d/]))[^\s,;:()!?"]+)*`,
  ].join('|'),
  'gu',
);

/** Splits a message into words, keeping names, dates and long grouped numbers whole. */
export function splitTokens(text: string): Token[] {
  return [...text.matchAll(tokenPattern)].map((match) => {
    const { quoted, placeholder, name } = match.groups ?? {};
    const phrase = quoted ?? (name && isCurrencyCode(name) ? undefined : name);
    const rest = match[0].endsWith('.') ? '' : text.slice(match.index + match[0].length);
    return {
      text: phrase ?? placeholder ?? match[0].replace(/\.+$/, ''),
      isPhrase: !!phrase,
      rest,
    };
  });
}
