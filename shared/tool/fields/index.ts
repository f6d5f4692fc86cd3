export { cardExpiry } from './card-expiry.js';
export { cardNumber } from './card-number.js';
export { cvv } from './cvv.js';
export { file } from './file.js';
export { idKey } from './id-key.js';
export { money } from './money.js';
