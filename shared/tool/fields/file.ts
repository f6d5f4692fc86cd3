import type * as z from 'zod';
import { defineField } from '../../coerce/schema/define-field.js';
import { findPlaceholders, writePlaceholder } from '../protocol/placeholders.js';
import { findGivenFile } from './sensitive-field.js';

const pattern = /^<FILE_\d+>$/;

export interface UserFile {
  /** The user's own text. Do not make a path of it. */
  name: string;
  /** As its bytes show it, such as `image/jpeg`. */
  type: string;
  size: number;
  bytes(): Promise<Buffer<ArrayBuffer>>;
}

/**
 * A file that the user has sent in this conversation.
 * @example parameters: z.object({ photo: fields.file() })
 */
export function file(): z.ZodType<UserFile, string> {
  return defineField({
    description: 'A file that the user has sent.',
    wants: "a file's label",
    example: writePlaceholder('FILE', 1),
    pattern,
    tag: 'file',
    normalize(value) {
      const mentioned = typeof value === 'string' ? findPlaceholders('FILE', value) : [];
      return mentioned.length === 1 ? mentioned[0] : undefined;
    },
    parse(label, reject) {
      const given = pattern.test(label) ? findGivenFile(label) : undefined;
      if (!given) return reject('there is no such file, so ask the user to send it');
      const { name, type, base64, size = Buffer.byteLength(base64 ?? '', 'base64') } = given;
      return {
        ...{ name, type, size },
        bytes: () =>
          base64 === undefined
            ? Promise.reject(new Error(`${label} has expired or was deleted.`))
            : Promise.resolve(Buffer.from(base64, 'base64')),
      };
    },
  });
}
