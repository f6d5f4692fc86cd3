import { defineTool, failure, success } from 'surehand';
import * as z from 'zod';
import { groups, groupTypes, maySee } from './directory.js';

export default defineTool({
  name: 'getGroup',
  description: 'Tells about one group in detail.',
  parameters: z.object({
    groupIdKey: z
      .string()
      .regex(/^g\d+$/)
      .describe('The IdKey of a Group, from listGroups.'),
  }),
  readOnly: true,
  cloud: { firestore: 'read' },
  async run({ groupIdKey }, { userId }) {
    const group = (await groups.get(groupIdKey))?.data;
    if (!group || !maySee(group, userId)) return failure('not_found', 'That group was not found.');
    const type = await groupTypes.get(group.groupTypeId);
    return success({
      IdKey: groupIdKey,
      Name: group.name,
      CreatedDateTime: group.createdAt,
      Description: group.description,
      GroupType: type && { IdKey: type.id, Name: type.data.name },
    });
  },
});
