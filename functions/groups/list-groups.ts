import { defineListTool, fields } from 'surehand';
import * as z from 'zod';
import { groups, searchFilters } from './directory.js';
import { groupType } from './group-type.js';

export default defineListTool({
  name: 'listGroups',
  description: 'Lists groups, or finds them by name.',
  type: 'Group',
  parameters: z.object({
    name: z.string().max(200).optional().describe("The start of any word of the group's name."),
    groupTypeIdKey: fields.idKey('GroupType', { from: 'lookupGroupTypes' }).optional(),
  }),
  cloud: { firestore: 'read' },
  load: ({ name, groupTypeIdKey: groupTypeId }, page, { userId }) =>
    groups.query({
      where: searchFilters({ userId, name, groupTypeId }),
      orderBy: 'sortName',
      ...page,
    }),
  sortValue: ({ data }) => data.sortName,
  format: ({ data }) => ({ Name: data.name, GroupType: groupType(data.groupTypeId) }),
});
