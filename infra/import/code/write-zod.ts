import type { Field, Shape } from '../schema/shape.js';
import { enclose, quote, writeEntries, writeKey, writeLiteral } from './write-literal.js';

// zod is stricter about the other formats than services are, so those are only told to the model.
const CHECKED_FORMATS = new Map([
  ['date', 'z.iso.date()'],
  ['date-time', 'z.iso.datetime({ offset: true })'],
]);

/** `prefix` goes before the name of a definition. No default is written, so none is filled in. */
export function writeZod(shape: Shape, prefix: string): string {
  const isNullable = shape.isNullable && shape.kind !== 'any' && shape.kind !== 'null';
  return writeBare(shape, prefix) + (isNullable ? '.nullable()' : '');
}

function writeBare(shape: Shape, prefix: string): string {
  switch (shape.kind) {
    case 'any':
      return 'z.unknown()';
    case 'boolean':
    case 'null':
      return `z.${shape.kind}()`;
    case 'file':
      return 'z.string()';
    case 'string': {
      const { format = '', example, pattern, min, max } = shape;
      const checked = pattern ? undefined : CHECKED_FORMATS.get(format);
      const flags = pattern?.flags ? `, '${pattern.flags}'` : '';
      const told = writeEntries({
        format: (!checked && !pattern && format) || undefined,
        examples: example && [example],
      });
      return [
        checked ?? 'z.string()',
        writeBounds({ min, max }),
        pattern ? `.regex(new RegExp(${quote(pattern.source)}${flags}))` : '',
        told.length > 0 ? `.meta(${enclose('{}', told)})` : '',
      ].join('');
    }
    case 'number': {
      const { isInteger, min, max, gt, lt } = shape;
      return `z.${isInteger ? 'int' : 'number'}()${writeBounds({ min, max, gt, lt })}`;
    }
    case 'choice': {
      const { values } = shape;
      if (values.length === 1) return `z.literal(${writeLiteral(values[0])})`;
      const isText = values.every((value) => typeof value === 'string');
      return `z.${isText ? 'enum' : 'literal'}(${writeLiteral(values)})`;
    }
    case 'list':
      return `z.array(${writeZod(shape.item, prefix)})${writeBounds({ min: shape.min, max: shape.max })}`;
    case 'object': {
      const rest = shape.rest && writeZod(shape.rest, prefix);
      const fields = shape.fields.map((field) => writeField(field, prefix));
      if (rest && fields.length === 0) return `z.record(z.string(), ${rest})`;
      return `z.object(${enclose('{}', fields)})${rest ? `.catchall(${rest})` : ''}`;
    }
    case 'union': {
      const options = shape.options.map((option) => writeZod(option, prefix));
      return `z.union(${enclose('[]', [...new Set(options)])})`;
    }
    case 'named':
      return prefix + shape.definition.name;
  }
}

function writeField({ name, shape, isRequired }: Field, prefix: string): string {
  const description = shape.description ? `.describe(${quote(shape.description)})` : '';
  return `${writeKey(name)}: ${writeZod(shape, prefix)}${isRequired ? '' : '.optional()'}${description}`;
}

function writeBounds(bounds: Record<string, number | undefined>): string {
  return Object.entries(bounds)
    .map(([check, bound]) => (bound === undefined ? '' : `.${check}(${bound})`))
    .join('');
}
