// These stand for two services with APIs of their own. Replace them with calls to yours.
import { commit, defineCollection } from 'surehand/store';

type Absence = { userId: string; firstDate: string; lastDate: string };

const blocks = defineCollection<Absence>({ name: 'calendarBlocks', formatVersion: 1 });
const requests = defineCollection<Absence & { reference: string }>({
  name: 'leaveRequests',
  formatVersion: 1,
});

/** It takes the id of what it creates, so a second request does no harm. */
export const calendar = {
  block: (id: string, absence: Absence) => commit([blocks.set(id, absence)]).then(() => ({ id })),
  async free(id: string) {
    await commit([blocks.delete(id)]);
  },
  list: () => blocks.query({ limit: 100 }),
};

/** Each request files another leave, but one can be looked up by its reference. */
export const payroll = {
  async file(absence: Absence, reference: string) {
    const id = crypto.randomUUID();
    await commit([requests.create(id, { ...absence, reference })]);
    return { id };
  },
  async find(reference: string) {
    const [found] = await requests.query({ where: [['reference', '==', reference]], limit: 1 });
    return found && { id: found.id };
  },
  list: () => requests.query({ limit: 100 }),
};
