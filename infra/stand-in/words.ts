const filler = new Set(
  `a all an and any are as ask at be by can could do does for from get give has have how i id if in
  is it its key like lookup me my need of on one or please process s show so that the their them then
  there this to user want was what when where which who with would you your`.split(/\s+/),
);

/** Tools are described in English, so these Spanish words count as the English ones. */
const glossary = new Map(
  Object.entries({
    pay: 'pagar paga pague',
    payment: 'pago',
    payments: 'pagos',
    bill: 'factura facturas',
    account: 'cuenta',
    amount: 'importe monto cantidad',
    owe: 'debo',
    balance: 'saldo',
    card: 'tarjeta',
    expiry: 'caducidad caduca vencimiento vence',
    link: 'enlace',
    request: 'solicitud',
    cvv: 'cvc',
    dollars: 'dólar dólares',
  }).flatMap(([english, words]) => words.split(' ').map((word) => [word, english] as const)),
);

export function translateWord(word: string): string {
  return glossary.get(word.toLowerCase()) ?? word;
}

/** `billingId` and `BILLING_ID` both give `billing`, `id`. */
export function splitWords(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return spaced.match(/[\p{L}\d]+/gu) ?? [];
}

/** The words that carry meaning, in the singular. */
export function findKeywords(text: string): string[] {
  return splitWords(text)
    .map(translateWord)
    .filter((word) => !filler.has(word) && !/\d/.test(word))
    .map((word) => word.replace(/(?<=[^s]{2})s$/, '').replace(/(?<=..)ie$/, 'y'))
    .filter((word) => !filler.has(word));
}

export function humanize(name: string): string {
  return splitWords(name).join(' ');
}

/** Whether `phrase` occurs as whole words, in any letter case. */
export function mentions(text: string, phrase: string): boolean {
  return humanize(phrase) !== '' && ` ${humanize(text)} `.includes(` ${humanize(phrase)} `);
}

export function asksToRetry(text: string): boolean {
  return /\b(again|retry|otra vez|de nuevo)\b/i.test(text);
}

export function takeFirstSentence(text: string): string {
  return text.split(/(?<=[.!?])\s/)[0] ?? '';
}

/** Messages that were queued together arrive joined by blank lines. */
export function splitMessages(text: string): string[] {
  return text.trim().split(/\n{2,}/);
}
