// The first match wins, so a range inside another brand's comes before it.
const prefixesByBrand = {
  Visa: '4',
  Mastercard: '51-55 2221-2720',
  'American Express': '34 37',
  Mir: '2200-2204',
  'Diners Club': '300-305 3095 36 38-39',
  JCB: '3528-3589',
  Elo: '506699-506778 509 627780 636297 636368',
  Hipercard: '606282',
  Verve: '506099-506198 507865-507964',
  RuPay: '508 6061-6085 652150-653149 82',
  Discover: '6011 644-649 65',
  UnionPay: '62 8100-8171',
  Maestro: '50 56-59 63 67',
};

const ranges = Object.entries(prefixesByBrand).flatMap(([brand, prefixes]) =>
  prefixes.split(' ').map((range) => {
    const [low = '', high = low] = range.split('-');
    return { brand, low: Number(low.padEnd(6, '0')), high: Number(high.padEnd(6, '9')) };
  }),
);

const zeroCode = '0'.charCodeAt(0);

/** True for a string of digits whose last is the right check digit. */
export function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place += 1) {
    const digit = digits.charCodeAt(digits.length - 1 - place) - zeroCode;
    if (digit < 0 || digit > 9) return false;
    const value = place % 2 === 0 ? digit : digit * 2;
    sum += value > 9 ? value - 9 : value;
  }
  return digits !== '' && sum % 10 === 0;
}

/** Goes by the first six digits alone, so it also knows a mistyped number. */
export function findBrand(digits: string): string | undefined {
  const prefix = Number(digits.slice(0, 6).padEnd(6, '0'));
  return ranges.find(({ low, high }) => prefix >= low && prefix <= high)?.brand;
}
