// YAML reads some of what people type as its own syntax. Here it is kept as typed, or refused.
import { isAlias, isMap, isScalar, isSeq, visit, type Document, type Scalar } from 'yaml';

/** What YAML would drop from the text without a word. */
export interface Loss {
  offset: number;
  message: string;
}

/** The places of a scenario that hold words, in which even `true` and `null` are words. */
const WORDS =
  /^(turns\.\d+\.(say|gives)|(turns\.\d+\.)?staff(\.\d+)?\.(say|note)|persona\.(goal|knows|behaves).*|expect\.(reply|receipts\.\d+\.text))(\.\d+)?$/;
/** The places that hold other text, in which a number is text. */
const LABELS =
  /^(turns\.\d+\.)?(staff\.(\d+\.)?)?(description|user|roles(\.\d+)?|approve|decline|refuse)$/;

export function findLosses(document: Document): Loss[] {
  const losses: Loss[] = [];
  function lose(node: { range?: number[] | null }, reason: string): void {
    losses.push({ offset: node.range?.[0] ?? 0, message: `put the text in quotes, or ${reason}` });
  }
  const aliased = new Set<string>();
  visit(document, {
    Alias(_key, alias) {
      aliased.add(alias.source);
      if (!alias.resolve(document)) lose(alias, `*${alias.source} is taken for an alias`);
    },
  });
  visit(document, {
    Scalar(_key, scalar) {
      const { type, tag, anchor, comment, source } = scalar;
      if (type !== 'PLAIN') return;
      if (tag?.startsWith('!')) lose(scalar, `${tag} is taken for a tag and dropped`);
      if (anchor && !aliased.has(anchor))
        lose(scalar, `&${anchor} is taken for an anchor and dropped`);
      if (/^\S/.test(comment ?? ''))
        lose(scalar, source ? `the # after "${source}" ends it` : 'its # makes it a comment');
    },
  });
  for (const { code, pos, message } of document.warnings) {
    if (code === 'TAG_RESOLVE_FAILED') lose({ range: pos }, `its start is dropped. ${message}`);
  }
  let previous: Scalar | undefined;
  for (const [path, scalar] of listScalars(document, document.contents)) {
    const isWords = WORDS.test(path.join('.')) && scalar.type === 'PLAIN';
    const touches = previous?.range && previous.range[1] + 1 === scalar.range?.[0];
    const joined = `${previous?.source},${scalar.source}`;
    if (isWords && touches && /\d,(\d{3}|0\d)(?!\d)/.test(joined))
      lose(scalar, `the comma in ${joined} splits it in two`);
    previous = isWords ? scalar : undefined;
  }
  return losses;
}

/** The document's value, in which `reply: [25.00]` is not 25, nor `say: 007` 7. */
export function toTypedValue(document: Document): unknown {
  visit(document, {
    // These keys hold text at any depth, so `user: 12` in `given` matches the scenario's user.
    Pair(_key, { key, value }, ancestors) {
      // Claims are a token's, whatever their names.
      if (ancestors.at(-1) === document.contents && String(key) === 'claims') return visit.SKIP;
      if (!isScalar(key) || !isScalar(value) || typeof value.value === 'string') return undefined;
      const isText =
        key.value === 'say' ||
        (['approve', 'decline', 'reply', 'user'].includes(String(key.value)) &&
          typeof value.value === 'number');
      if (isText) value.value = value.source;
      return undefined;
    },
  });
  const whole: unknown = document.toJS();
  for (const [path, { value, source }] of listScalars(document, document.contents)) {
    const place = path.join('.');
    const isText = WORDS.test(place) || (LABELS.test(place) && typeof value === 'number');
    if (!isText || typeof value === 'string') continue;
    const parent = path.slice(0, -1).reduce((outer, key) => (outer as Values)[key], whole);
    (parent as Values)[path.at(-1) ?? ''] = source;
  }
  return whole;
}

type Values = Record<string, unknown>;

/** No text lies deeper than `turns.0.staff.roles.0`, and an alias may hold itself. */
const DEEPEST = 5;

function listScalars(document: Document, node: unknown, path: string[] = []): [string[], Scalar][] {
  if (isAlias(node)) return listScalars(document, node.resolve(document), path);
  if (isScalar(node)) return [[path, node]];
  if (path.length === DEEPEST) return [];
  if (isSeq(node))
    return node.items.flatMap((item, index) => listScalars(document, item, [...path, `${index}`]));
  if (!isMap(node)) return [];
  return node.items.flatMap(({ key, value }) =>
    listScalars(document, value, [...path, String(key)]),
  );
}
