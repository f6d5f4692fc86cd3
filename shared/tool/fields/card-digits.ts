// The first match wins, so a range inside another brand's comes before it.
const prefixesByBrand = {
  Visa: '4',
  Mastercard: '51-55 2221-2720',
  'American Express': '34 37',
  Mir: '2200-2204',
  'Diners Club': '300-305 3095 36 38-39',
  JCB: '3528-3589',
  RuPay: '508 6061-6085 652150-653149 82',
  Discover: '6011 644-649 65',
  UnionPay: '62 8100-8171',
  Maestro: '5018 5020 5038 56-58 6304 639 67',
};

const ranges = Object.entries(prefixesByBrand).flatMap(([brand, prefixes]) =>
  prefixes.split(' ').map((range) => {
    const [low = '', high = low] = range.split('-');
    return { brand, low, high };
  }),
);

/** True for a string of digits whose last is the right check digit. */
export function passesLuhn(digits: string): boolean {
  if (!/^\d+$/.test(digits)) return false;
  let sum = 0;
  for (let place = 0; place < digits.length; place += 1) {
    const value = Number(digits[digits.length - 1 - place]) * (place % 2 === 0 ? 1 : 2);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Goes by the leading digits alone, so it also knows a mistyped number. */
export function findBrand(digits: string): string | undefined {
  return ranges.find(({ low, high }) => {
    const prefix = digits.slice(0, low.length);
    return prefix.length === low.length && prefix >= low && prefix <= high;
  })?.brand;
}
