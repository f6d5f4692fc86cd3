import { defineTool, noData, success } from 'surehand';
import * as z from 'zod';
import { groups, searchFilter } from './directory.js';

export default defineTool({
  name: 'listGroups',
  description: 'Lists groups, or finds them by name.',
  parameters: z.object({
    name: z.string().optional().describe("The start of any word of the group's name."),
  }),
  readOnly: true,
  cloud: { firestore: 'read' },
  async run({ name }, { userId }) {
    const where = [searchFilter(userId, name)];
    const found = await groups.query({ where, orderBy: 'sortName', limit: 25 });
    const items = found.map(({ id, data }) => ({ IdKey: id, Name: data.name }));
    return items.length > 0 ? success({ items }) : noData();
  },
});
