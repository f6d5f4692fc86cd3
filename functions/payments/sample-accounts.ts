import type { Write } from 'surehand/store';
import { accounts } from './ledger.js';

export function sampleAccounts(): Write[] {
  return [
    accounts.create('B-1001', { userId: 'demo', active: true }),
    accounts.create('B-2002', { userId: 'other', active: true }),
  ];
}
