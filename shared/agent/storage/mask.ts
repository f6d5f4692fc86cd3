import { maskCardsInData, writeMask } from '../../cards/mask-cards.js';
import { replaceSealed } from '../../cards/sealed-numbers.js';
import { cutDepth } from '../../values/json.js';

/** For what staff read, and what is stored outside a turn, where no vault could hold the card. */
export function maskInData<Data>({ hideCards = true }: { hideCards?: boolean }, data: Data): Data {
  return maskSealed(hideCards ? (maskCardsInData(cutDepth(data)) as Data) : data);
}

export function maskSealed<Data>(data: Data): Data {
  return replaceSealed(data, ({ lastFour }) => writeMask(lastFour));
}
