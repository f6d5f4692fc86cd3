import { writeMask } from '../../cards/mask-cards.js';
import { replaceInData } from '../../cards/replace-in-data.js';
import { cutDepth } from '../../values/json.js';

/** For what is stored outside a turn, where no vault could hold the card. */
export function maskInData<Data>({ hideCards = true }: { hideCards?: boolean }, data: Data): Data {
  return hideCards ? (replaceInData(cutDepth(data), writeMask) as Data) : data;
}
