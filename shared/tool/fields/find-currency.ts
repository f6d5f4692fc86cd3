export interface Currency {
  code: string;
  decimals: number;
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

export function findCurrency(code: string): Currency {
  const entry = findEntry(code);
  if (!entry) {
    throw new Error(`${JSON.stringify(code)} is not an ISO 4217 currency code, such as "USD".`);
  }
  return { code, decimals: Number(entry[0]) };
}

export function isCurrencyCode(text: string): boolean {
  return findEntry(text) !== undefined;
}

export function listCurrencyCodes(): string[] {
  return Object.values(codesByDecimals).flatMap((codes) => codes.split(/\s+/));
}

function findEntry(code: string): [decimals: string, codes: string] | undefined {
  if (!/^[A-Z]{3}$/.test(code)) return undefined;
  return Object.entries(codesByDecimals).find(([, codes]) => codes.includes(code));
}
