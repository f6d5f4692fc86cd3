import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tryFaults, useTestStore } from 'surehand/testing';
import bookLeave from '../functions/book-leave.js';
import { calendar, payroll } from '../functions/office.js';

test('whatever fails, leave is booked in both places or in neither', async () => {
  await tryFaults(
    bookLeave,
    { firstDate: '2030-01-07', lastDate: '2030-01-18' },
    {
      before: () => useTestStore(),
      async after({ status }) {
        const booked = [(await calendar.list()).length, (await payroll.list()).length];
        assert.deepEqual(booked, status === 'done' ? [1, 1] : [0, 0]);
      },
    },
  );
});
