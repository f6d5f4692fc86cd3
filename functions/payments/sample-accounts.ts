import type { Write } from 'surehand/store';
import { accounts, newAccount } from './ledger.js';

export function sampleAccounts(): Write[] {
  return [
    accounts.create('B-1001', newAccount('demo')),
    accounts.create('B-2002', newAccount('other')),
    accounts.create('B-3003', { ...newAccount('demo'), active: false }),
  ];
}
