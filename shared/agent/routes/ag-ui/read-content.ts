export interface UserContent {
  text: string;
  attached: Attached[];
  /** The type of each part that the agent cannot use. */
  skipped: string[];
}

/** A file that came inline. One that is given by its URL is never fetched. */
export interface Attached {
  name: string;
  base64: string;
  part: unknown;
}

/** A user message's content, which is a text or a list of parts. Each kind of part is read here. */
export function readContent(content: unknown, takesFiles: boolean): UserContent {
  const parts: unknown[] = Array.isArray(content)
    ? content
    : [{ type: 'text', text: content ?? '' }];
  const texts: string[] = [];
  const attached: Attached[] = [];
  const skipped: string[] = [];
  for (const part of parts) {
    const { type, text, source, metadata } = fieldsOf(part);
    const { type: origin, value } = fieldsOf(source);
    const { filename } = fieldsOf(metadata);
    const isFile = takesFiles && (type === 'image' || type === 'document') && origin === 'data';
    if (type === 'text' && typeof text === 'string') texts.push(text);
    else if (isFile && typeof value === 'string')
      attached.push({ name: typeof filename === 'string' ? filename : type, base64: value, part });
    else skipped.push(typeof type === 'string' && /^[a-z]{1,20}$/.test(type) ? type : 'unknown');
  }
  return { text: texts.join('\n'), attached, skipped };
}

export function isUsable({ text, attached }: Omit<UserContent, 'skipped'>): boolean {
  return /\S/.test(text) || attached.length > 0;
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' ? { ...value } : {};
}
