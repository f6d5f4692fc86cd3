import type { RecordId } from '../keys/id-keys.js';
import type { Awaitable, HandlerContext } from './tool-definition.js';

export interface RelationDefinition {
  type: string;
  /** Called once for a whole page. A record that it leaves out is shown as `null`. */
  load(ids: string[], context: HandlerContext): Awaitable<{ id: RecordId; name: string }[]>;
}

/** Stands in a formatted record until the page's related records are loaded. */
export class RelatedRecord {
  readonly relation: RelationDefinition;
  readonly id: string;

  constructor(relation: RelationDefinition, id: RecordId) {
    this.relation = relation;
    this.id = String(id);
  }

  toJSON(): never {
    throw new Error('A relation works only in the format of a Get, List or Lookup tool.');
  }
}
