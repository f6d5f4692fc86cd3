import type { Definition, Shape } from '../schema/shape.js';
import { enclose, writeKey, writeLiteral } from './write-literal.js';

export function writeType(shape: Shape, refer: (definition: Definition) => string): string {
  return listAlternatives(shape, refer).join(' | ');
}

function listAlternatives(shape: Shape, refer: (definition: Definition) => string): string[] {
  return [...new Set([...listBare(shape, refer), ...(shape.isNullable ? ['null'] : [])])];
}

function listBare(shape: Shape, refer: (definition: Definition) => string): string[] {
  switch (shape.kind) {
    case 'any':
      return ['unknown'];
    case 'file':
      return ['string'];
    case 'choice':
      return shape.values.map(writeLiteral);
    case 'list': {
      const items = listAlternatives(shape.item, refer);
      return [items.length > 1 ? `(${items.join(' | ')})[]` : `${items.join('')}[]`];
    }
    case 'object': {
      const members = shape.fields.map(
        (field) =>
          `${writeKey(field.name)}${field.isRequired ? '' : '?'}: ${writeType(field.shape, refer)}`,
      );
      const rest = shape.rest && (members.length > 0 ? 'unknown' : writeType(shape.rest, refer));
      if (!rest && members.length === 0) return ['object'];
      return [enclose('{}', [...members, ...(rest ? [`[key: string]: ${rest}`] : [])], ';')];
    }
    case 'union':
      return shape.options.flatMap((option) => listAlternatives(option, refer));
    case 'named':
      return [refer(shape.definition)];
    default:
      return [shape.kind];
  }
}
