export interface Currency {
  code: string;
  decimals: number;
  /** The code, symbols and words that name it, in lower case and without spaces. */
  marks: string[];
  /** True when the comma of "$1,234" can only mark thousands. */
  groupsByComma: boolean;
}

// ISO 4217 is kept here because Intl is slow to load and gives display digits, which differ.
const codesByDecimals = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  2: `AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP BYN
    BZD CAD CDF CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL
    GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD
    LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN
    PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB
    TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XCD XCG YER ZAR ZMW ZWG`,
  3: 'BHD IQD JOD KWD LYD OMR TND',
  4: 'CLF UYW',
};

const dollar = '$ dollar dollars';
const peso = '$ peso pesos';
const marksByCode: Record<string, string> = {
  ARS: peso,
  AUD: `${dollar} a$ au$ australiandollar australiandollars`,
  BRL: 'r$ real reais',
  CAD: `${dollar} c$ ca$ canadiandollar canadiandollars`,
  CHF: 'fr fr. franc francs swissfranc swissfrancs',
  CLP: peso,
  CNY: '¥ ￥ cn¥ 元 rmb yuan',
  COP: peso,
  CZK: 'kč',
  DKK: 'kr kr. krone kroner',
  EUR: '€ euro euros',
  GBP: '£ ￡ pound pounds',
  HKD: `${dollar} hk$`,
  HUF: 'ft forint',
  IDR: 'rp rupiah',
  ILS: '₪ shekel shekels',
  INR: '₹ rs rs. rupee rupees',
  JPY: '¥ ￥ jp¥ 円 yen',
  KRW: '₩ ￦ 원 won',
  MXN: `${peso} mx$`,
  NGN: '₦ naira',
  NOK: 'kr kr. krone kroner',
  NZD: `${dollar} nz$`,
  PHP: '₱ peso pesos',
  PLN: 'zł',
  SEK: 'kr kr. krona kronor',
  SGD: `${dollar} s$`,
  THB: '฿ baht',
  TRY: '₺ tl lira',
  TWD: `${dollar} nt$`,
  UAH: '₴',
  USD: `${dollar} us$ usdollar usdollars u.s.dollar u.s.dollars`,
  VND: '₫',
  ZAR: 'r rand',
};

const writtenWithPoint = 'AUD CAD CNY GBP HKD ILS INR MXN NGN NZD PHP SGD THB TWD USD'.split(' ');

export function findCurrency(code: string): Currency {
  const entry = Object.entries(codesByDecimals).find(([, codes]) =>
    codes.split(/\s+/).includes(code),
  );
  if (!entry) {
    throw new Error(`${JSON.stringify(code)} is not an ISO 4217 currency code, such as "USD".`);
  }
  const decimals = Number(entry[0]);
  return {
    code,
    decimals,
    marks: [code.toLowerCase(), ...(marksByCode[code]?.split(' ') ?? [])],
    groupsByComma: decimals === 0 || writtenWithPoint.includes(code),
  };
}
