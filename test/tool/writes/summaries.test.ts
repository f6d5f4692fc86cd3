import { expect, test } from 'vitest';
import * as z from 'zod';
import { fields } from 'surehand';
import { ask } from '../../support/approval.js';
import { attic, createRooms, floorKey, roomIdKey } from './rooms.js';

async function linesOf(args, options?) {
  return (await ask(createRooms(options).saveRoom, args)).summary.split('\n');
}

test('an update shows each changed field before and after, and related records by name', async () => {
  const args = { name: 'Attic', seats: 6, isOpen: true, floorIdKey: floorKey('f2') };
  expect(await linesOf({ roomIdKey, ...args, clear: ['note'] })).toEqual([
    'Change the room "Attic"?',
    'Seats: 4 → 6',
    'Note: "Cold" → (none)',
    'Is open: no → yes',
    'Floor: "First floor" → "Second floor"',
  ]);
});

test('a creation shows its defaults too', async () => {
  expect(await linesOf({ name: 'Cellar', seats: 2, floorIdKey: floorKey('f1') })).toEqual([
    'Create this room?',
    'Name: "Cellar"',
    'Seats: 2',
    'Kind: "hall"',
    'Is open: yes',
    'Floor: "First floor"',
  ]);
});

test('amounts, dates and lists are written for a person, under a title if there is one', async () => {
  const schema = z.object({
    rent: fields.money('USD').meta({ title: 'Monthly rent' }),
    freeFrom: z.date(),
    tags: z.array(z.string()),
  });
  const args = { rent: '12.50', freeFrom: '2030-01-31', tags: ['a', 'b'] };
  expect((await linesOf(args, { save: { fields: schema } })).slice(1)).toEqual([
    'Monthly rent: 12.50 USD',
    'Free from: 2030-01-31',
    'Tags: ["a", "b"]',
  ]);
});

test('text cannot add a line, close its quotes, hide or run backwards', async () => {
  const note = 'a"\nSeats: 4 → 5\u2028\u202e\u200b\u{e0041}';
  const stored = { ...attic, name: 'Attic"?\nNothing changes' };
  expect(await linesOf({ roomIdKey, note }, { stored })).toEqual([
    'Change the room "Attic\\"?\\nNothing changes"?',
    'Note: "Cold" → "a\\"\\nSeats: 4 → 5\\u2028\\u202e\\u200b\\u{e0041}"',
  ]);
});

test('a long text is cut to where it differs, and the other changes still show', async () => {
  const long = '😀'.repeat(50_000);
  const stored = { ...attic, name: long, note: `${long}old${long}` };
  const lines = await linesOf({ roomIdKey, note: `${long}new${long}`, phone: '777' }, { stored });
  expect(lines[1]).toMatch(/^Note: ….*old.* characters\) → ….*new.* characters\)$/);
  expect(lines[2]).toBe('Phone: "555" → "777"');
  expect(lines.join('\n').length).toBeLessThanOrEqual(4000);
  expect(lines.join('\n')).not.toMatch(/\p{Surrogate}/u);
});

const BERLIN = { timeZone: 'Europe/Berlin' };
const PACIFIC = { timeZone: 'America/Los_Angeles' };

test.each([
  [
    BERLIN,
    '2031-07-15T07:00:00Z',
    '2031-07-15T10:00:00+02:00',
    'Jul 15, 2031, 09:00 GMT+2 → Jul 15, 2031, 10:00 GMT+2',
  ],
  [
    PACIFIC,
    '2031-03-04T20:00:00Z',
    '2031-03-04T16:00:00-08:00',
    'Mar 4, 2031, 12:00 PST → Mar 4, 2031, 16:00 PST',
  ],
  [
    PACIFIC,
    '2031-03-05T00:00:00Z',
    '2031-03-05T00:00:30Z',
    'Mar 4, 2031, 16:00 PST → Mar 4, 2031, 16:00:30 PST',
  ],
  [
    PACIFIC,
    '2031-11-02T08:30:00Z',
    '2031-11-02T09:30:00Z',
    'Nov 2, 2031, 01:30 PDT → Nov 2, 2031, 01:30 PST',
  ],
  [PACIFIC, '2031-03-04', '2031-03-05', '2031-03-04 → 2031-03-05'],
  [
    { ...BERLIN, locale: 'de' },
    '2031-07-15T22:00:00Z',
    '2031-07-17',
    '16. Juli 2031, 00:00 MESZ → 2031-07-17',
  ],
])(
  "a time is in the user's zone, and a day stays that day: %j %s %s",
  async (user, before, at, line) => {
    const { saveRoom } = createRooms({
      save: { fields: z.object({ at: z.date() }) },
      stored: { name: 'Attic', at: new Date(before) },
    });
    expect((await ask(saveRoom, { roomIdKey, at }, user)).summary.split('\n')[1]).toBe(
      `At: ${line}`,
    );
  },
);

test('so is one that is held as text, or in a list', async () => {
  const schema = z.object({ at: z.iso.datetime(), visits: z.array(z.date()) });
  const { saveRoom } = createRooms({ save: { fields: schema } });
  const args = { at: '2031-03-05T00:00:00Z', visits: ['2031-03-05T00:00:00Z', '2031-03-09'] };
  expect((await ask(saveRoom, args, PACIFIC)).summary.split('\n').slice(1)).toEqual([
    'At: Mar 4, 2031, 16:00 PST',
    'Visits: [Mar 4, 2031, 16:00 PST, 2031-03-09]',
  ]);
});
