import { defineGetTool } from 'surehand';
import { groups, maySee } from './directory.js';
import { groupType } from './group-type.js';

export default defineGetTool({
  name: 'getGroup',
  description: 'Tells about one group in detail.',
  type: 'Group',
  listTool: 'listGroups',
  cloud: { firestore: 'read' },
  async load(id, { userId }) {
    const group = await groups.get(id);
    return group && maySee(group.data, userId) ? group : undefined;
  },
  format: ({ data }) => ({
    Name: data.name,
    CreatedDateTime: data.createdAt,
    Description: data.description,
    GroupType: groupType(data.groupTypeId),
  }),
});
