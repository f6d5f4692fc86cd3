// A deed names what a call does, however it is spelled: `[pay 12 from A11]`. Summaries and
// receipts quote it, which lets the checks tie the model, the person and the bank together.

export const NEEDS_ACCOUNT = ['pay', 'freeze'];
export const NEEDS_APPROVAL = ['pay', 'cancelOrder'];

export function deedOf(tool: string, args: unknown, account?: string) {
  const values = JSON.stringify(args ?? {}).match(/\d+|true|false/g) ?? [];
  const source = NEEDS_ACCOUNT.includes(tool) ? ['from', account] : [];
  return `[${[tool, ...values.sort(), ...source].join(' ')}]`;
}

export function findDeed(text: string) {
  return /\[\w+ [^\]]+\]/.exec(text)?.[0];
}
