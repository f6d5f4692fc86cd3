export interface Content {
  text: string;
  /** The type of each part that the agent cannot use. */
  skipped: string[];
}

/** A user message's content, which is a text or a list of parts. Each kind of part is read here. */
export function readContent(content: unknown): Content {
  const parts = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }];
  const texts: string[] = [];
  const skipped: string[] = [];
  for (const { type, text } of parts.map(fieldsOf)) {
    if (type === 'text' && typeof text === 'string') texts.push(text);
    else skipped.push(typeof type === 'string' && /^[a-z]{1,20}$/.test(type) ? type : 'unknown');
  }
  return { text: texts.join('\n'), skipped };
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' ? { ...value } : {};
}
