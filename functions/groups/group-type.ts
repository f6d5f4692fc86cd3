import { defineRelation } from 'surehand';
import { groupTypes } from './directory.js';

export const groupType = defineRelation({
  type: 'GroupType',
  async load(ids) {
    const found = await groupTypes.getMany(ids);
    return found.flatMap((type) => (type ? { id: type.id, name: type.data.name } : []));
  },
});
