import type { Write } from 'surehand/store';
import { accounts, newAccount } from './ledger.js';

export function sampleAccounts(): Write[] {
  return [
    accounts.create('B-1001', newAccount('demo', 12_000)),
    accounts.create('B-2002', newAccount('other', 7500)),
    accounts.create('B-3003', { ...newAccount('demo'), active: false }),
  ];
}
