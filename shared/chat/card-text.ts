/** The agent stores these where a card was typed. */
export const PLACEHOLDER = /<CARD_\d+> \([^()]+\)|<(?:CARD_\d+|CVV_\d+|INVALID_CARD)>/g;

const LONG_NUMBER = /\p{Nd}(?:[^\p{L}\p{Nd}]{0,3}\p{Nd}){11,}/gu;
const SHORT_NUMBER = /(?<!\p{Nd})\p{Nd}{3,4}(?!\p{Nd})/gu;

/** Placeholders mean nothing to whoever typed the card. */
export function maskPlaceholders(text: string): string {
  return text
    .replace(/<CARD_\d+> \(([^()]+) ending (\d{4})\)/g, '$1 •••• $2')
    .replace(PLACEHOLDER, '•••');
}

/** For text that the agent has not seen. Once a card is in play, a short number may be its code. */
export function maskTyped(text: string, earlier: string[]): string {
  const hasCard = [text, ...earlier].some(
    (one) => one.search(LONG_NUMBER) >= 0 || one.search(PLACEHOLDER) >= 0,
  );
  return hasCard ? text.replace(LONG_NUMBER, '••••').replace(SHORT_NUMBER, '•••') : text;
}
