import { defineLookupTool } from 'surehand';
import { groupTypes } from './directory.js';

export default defineLookupTool({
  name: 'lookupGroupTypes',
  description: 'Gives all the group types.',
  type: 'GroupType',
  cloud: { firestore: 'read' },
  load: (page) => groupTypes.query({ orderBy: 'name', ...page }),
  format: ({ data }) => ({ Name: data.name }),
});
