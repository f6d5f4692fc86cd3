import { findCurrency, isCurrencyCode } from '../../shared/tool/fields/find-currency.js';
import { readAmount } from '../../shared/tool/fields/read-amount.js';
import type { Parameter } from './read-tools.js';
import type { Token } from './split-tokens.js';
import { translateWord } from './words.js';

/** Stands for a value that the user gave, and that must be asked for again. */
export const UNSURE = '(unsure)';

// Any other word after a figure could change it, as "cents" and "thousand" do.
const harmless =
  /^(on|for|to|towards?|of|from|with|using|by|via|this|now|today|instead|then|please|thanks|card|de|del|con|para|por|a|al|en|ahora|hoy|gracias)$/i;
const changing =
  /\b(half|twice|double|minus|cents?|euros?|pounds?|pesos?|mitad|doble|menos|centavos?|céntimos?)\b/i;

/** Whether a message may mean another amount than the figure in `token`. */
export function doubtsAmount(token: Token, message: string, { description }: Parameter): boolean {
  const code = description.match(/\b[A-Z]{3}\b/g)?.find(isCurrencyCode) ?? 'USD';
  const isOwnMark = (word: string): boolean =>
    'minor' in readAmount(`1 ${translateWord(word)}`, findCurrency(code));
  const [, after = ''] = /^ *\(?([^\s\d,;:.!?()]*)(?![\w-])/.exec(token.rest) ?? [];
  const marks = [
    token.text.replace(/[\d.,]/g, ''),
    harmless.test(after) ? '' : after,
    ...(message.match(/\p{Sc}|\b[A-Z]{3}\b/gu) ?? []).filter(
      (mark) => mark.length < 3 || isCurrencyCode(mark),
    ),
    changing.exec(message)?.[0] ?? '',
  ];
  return /\s/.test(token.text) || marks.some((mark) => mark !== '' && !isOwnMark(mark));
}
