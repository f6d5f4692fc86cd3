// What people call a number. Words only tip the scale, so these lists can stay short.

export const CARD_NAME =
  /(?<!\b(?:gift|loyalty|member|membership|library|sim|id) ?)(?:cards?\b|card ?n[ou]|\b(?:cc|pan|visa|amex|maestro|debit|cart[ae]|cartão)\b|tarjeta|kaart|kart|карт|カード|卡|카드|بطاق|บัตร|कार्ड)/iu;

/** Names that only a card's code has. */
export const CODE_NAME =
  /(?<![a-z])(?:cv[vc]2?|cv2|ccv|csc|cvn|cid)(?![a-z])|card (?:verification )?(?:code|value)|\b(?:on|from|at) the (?:back|reverse)\b|(?:digits?|numbers?|code) on the front|back of (?:the|my|your) card|prüf(?:nummer|ziffer)|cryptogramme/iu;

/** Names that a one-time code has too. */
export const SHARED_CODE_NAME =
  /\bsec(?:urity)? ?(?:code|number|value)|\b(?:three|four|3|4)[ -]digit (?:code|number)|\b(?:three|3) (?:digits|numbers)|c[oó]d\p{L}+ d[ei] (?:s[eé][cg]ur|sicur)\p{L}+|sicherheitscode|セキュリティコード|安全码/iu;

export const EXPIRY_FOLLOWS =
  /^\W{0,3}(\d{3,4}\W{1,3})?(exp[a-z]*\W{1,3})?(0?[1-9]|1[0-2]) ?\/ ?(20)?[2-4]\d(?!\/?\d)/i;

export const ONE_TIME =
  /\b(?:texted|text message|by text|sms|e-?mailed|otp|2fa|authenticator|one[- ]time (?!pay|charge)|sent (?:to )?(?:you|your|me|my)|(?:we|you)(?:'ve| have)? (?:just )?sent|(?:from|in|to) (?:the|my|your) (?:e-?mail|text|app|phone|mobile))\b/i;

export const OTHER_THING =
  /\b(?:order|invoice|ref|reference|tracking|parcel|phone|tel|mobile|imei|isbn|iban|barcode|serial|ticket|booking|id|zip|post(?:al)? ?code|room|apt|ext|ending|ends|last (?:four|4)|amount|total|balance|address|(?:gift|loyalty|library|sim) card)\b/i;

/** Of the scripts that part their words. `\p{L}` takes a millisecond to compile, each time. */
export const LETTER = '[a-zà-ɏа-џ]';

/** Words of a question about a sum or a count, and words that lead up to one. */
export const AMOUNT_NAME = new RegExp(
  `(?<!${LETTER})(?:how (?:much|many)|amounts?|sum|quantity|(?:gesamt|rechnungs|teil)?betrag|summe|wie ?viel${LETTER}*|cu[aá]nt[oa]s?|quant[oaie]s?|quantia|monto|import[eo]|cantidad|valor|combien|montant|somme|hoeveel|bedrag|belopp|beløb|ile|kwot${LETTER}|tutar${LETTER}?|ne kadar|berapa|jumlah|сколько|сумм${LETTER})(?!${LETTER})|いくら|金[額额]|多少钱|얼마|금액|مبلغ|राशि|เท่าไ`,
  'i',
);

const PAYING =
  '(?<!\\p{L})(?:owe|pay|paying|send|charge|make|costs?|for|to|pag(?:ar|are|[oau]e?)|cobr(?:ar|[ae])|payer|paie|(?:be)?zahlen?|beta(?:len|al)|\\p{L}*плат\\p{L}+)';
const ACCOUNT = '\\b(?:account|acct)';
const FILLER =
  '(?:[^\\p{L}\\d,;\\n]|\\b(?:number|no|nr|code|is|was|are|should|be|of|in|it|me)\\b){0,12}';

/** Tests the end of a text. A pattern that ends in `$` would be tried from every position. */
export function endsIn(...sources: string[]): (text: string) => boolean {
  // Built when first needed, since most messages have no number and a cold start pays for each.
  let backwards: RegExp | undefined;
  return (text) => {
    backwards ??= new RegExp(`(?<=${sources.map((part) => `(?:${part})`).join('')})`, 'iuy');
    backwards.lastIndex = text.length;
    return backwards.test(text);
  };
}

export const endsInCardName = endsIn(CARD_NAME.source, '[^\\d.!?]{0,20}[\\s.]{0,2}');
export const endsInOtherThing = endsIn(OTHER_THING.source, FILLER);
export const endsInPayment = endsIn(`${ACCOUNT}|${PAYING}|${AMOUNT_NAME.source}`, FILLER);
/** Any "policy number" or "customer id", so that no list has to name them all. */
export const endsInOtherNumber = endsIn(
  `(?<!${CARD_NAME.source}|\\b(?:my|the|this|that|its|new|other|long|full|right|correct|security|digit))`,
  '(?<=\\p{L}) (?:number|no|nr|id)\\b',
  FILLER,
);

const NOUN = '(?!(?:number|rest|one|digits|details|it|is|here)\\b)\\p{L}{3,16}';
/** Any "my voucher is" or "voucher:". */
export const endsInNoun = endsIn(
  `\\b(?:my|the|our) (?:${NOUN} )?${NOUN}${FILLER}|(?<!\\p{L})${NOUN}: ?|${ACCOUNT}${FILLER}`,
);
export const endsInPlural = endsIn(
  '\\b(?:invoice|bill|order|ticket|id|ref|year)(?: number)?s',
  FILLER,
);

export function textBefore(plain: string, start: number): string {
  return plain.slice(Math.max(0, start - 64), start);
}

export function textAfter(plain: string, end: number): string {
  return plain.slice(end, end + 40);
}
