import type { Write } from 'surehand/store';
import { groupTypes, saveGroup, type GroupDetails } from './directory.js';

const TYPES = [
  { id: 'small', name: 'Small Groups', noun: 'Small Group', does: 'Meets for dinner and talk' },
  { id: 'serving', name: 'Serving Teams', noun: 'Serving Team', does: 'Runs the food bank' },
  { id: 'classes', name: 'Classes', noun: 'Evening Class', does: 'Studies one book a term' },
  { id: 'sports', name: 'Sports', noun: 'Running Club', does: 'Runs five kilometres' },
];
const PLACES = [
  ...['Riverside', 'Ashgrove', 'Bayview', 'Cedar Hill', 'Downtown', 'Eastgate', 'Fairfield'],
  ...[
    'Glenwood',
    'Harbor',
    'Ivy Lane',
    'Juniper',
    'Kingsway',
    'Lakeshore',
    'Millbrook',
    'Northend',
  ],
];
const DAYS = ['Tuesday', 'Wednesday', 'Thursday', 'Saturday', 'Sunday'];
const PRIVATE = [
  { name: 'Finance Committee', visibleTo: ['other'] },
  { name: 'Grief Support Circle', visibleTo: ['other'] },
  { name: 'Welcome Desk Leads', visibleTo: ['staff', 'other'] },
];

export function sampleGroups(): Write[] {
  const createdAt = new Date('2026-01-05T09:00:00Z');
  const open = PLACES.flatMap((place, index) =>
    TYPES.map((type): GroupDetails => ({
      name: `${place} ${type.noun}`,
      description: `${type.does} in ${place}, every ${DAYS[index % DAYS.length]}.`,
      groupTypeId: type.id,
      createdAt,
      visibleTo: null,
    })),
  );
  const closed = PRIVATE.map((group): GroupDetails => ({
    ...group,
    description: 'By invitation.',
    groupTypeId: 'serving',
    createdAt,
  }));
  return [
    ...TYPES.map(({ id, name }) => groupTypes.set(id, { name })),
    ...[...open, ...closed].map((group, index) => saveGroup(`g${1001 + index}`, group)),
  ];
}
