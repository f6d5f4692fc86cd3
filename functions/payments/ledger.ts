import { defineCollection } from 'surehand/store';

/** By billing ID. */
export const accounts = defineCollection<{ userId: string; active: boolean }>({
  name: 'accounts',
  formatVersion: 1,
});

export interface Payment {
  userId: string;
  billingId: string;
  minor: number;
  currency: string;
  lastFour: string;
  createdAt: Date;
}

export const payments = defineCollection<Payment>({
  name: 'payments',
  formatVersion: 1,
  indexes: [{ equals: ['userId'], orderBy: 'createdAt', descending: true }],
});
