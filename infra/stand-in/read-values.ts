import { isQuestionAbout } from './describe.js';
import { doubtsAmount, UNSURE } from './doubt-amount.js';
import { fitToken, isFreeText, type Fit } from './fit-token.js';
import type { Message, Values } from './read-history.js';
import type { Parameter, Tool } from './read-tools.js';
import { splitTokens, type Token } from './split-tokens.js';
import { findKeywords, humanize, mentions, splitMessages, takeFirstSentence } from './words.js';

interface Reading {
  tool: Tool;
  message: Message;
  today: string;
  /** What earlier messages gave. */
  held?: Values;
  /** The held values were turned down, so even a bare number replaces one. */
  expectsChange?: boolean;
  /** For a message that may have been about something else. */
  distinctOnly?: boolean;
}

interface Candidate extends Fit {
  parameter: Parameter;
  position: number;
  score: number;
}

const correction = /\b(actually|instead|make it|change|meant?|sorry|mejor|perdón)\b/i;

/** Reads messages that were queued together one by one, so that a later one can correct a value. */
export function readBatch(reading: Reading): Values {
  const { tool, message, held } = reading;
  const wantsProse = tool.parameters.some(
    (each) => isFreeText(each) && isQuestionAbout(message.prompt, each),
  );
  if (wantsProse) return readValues(reading);
  const values: Values = {};
  for (const [index, text] of splitMessages(message.text).entries()) {
    const prompt = index === 0 ? message.prompt : '';
    Object.assign(
      values,
      readValues({ ...reading, message: { text, prompt }, held: { ...held, ...values } }),
    );
  }
  return values;
}

/** The values that one message gives for a tool's parameters. */
export function readValues(reading: Reading): Values {
  const { tool, message, distinctOnly } = reading;
  // A user cannot make a cursor, a key or a file by typing, so none is read from prose.
  const parameters = tool.parameters.filter(
    ({ name, source, isFile }) => !source && !isFile && !/cursor/i.test(name),
  );
  const asked = parameters.find((parameter) => isQuestionAbout(message.prompt, parameter));
  if (asked && isFreeText(asked)) return { [asked.name]: trimAnswer(message.text) };

  const values = assignTokens(parameters, reading);
  if (distinctOnly) return values;
  for (const parameter of parameters) {
    const choice = readChoice(parameter, message);
    if (choice !== undefined) values[parameter.name] = choice;
  }
  const subject = parameters.find(isFreeText);
  if (subject && !asked && !parameters.some((each) => isFreeText(each) && each.name in values)) {
    const text = readSubject(subject, reading);
    if (text) values[subject.name] = text;
  }
  // An answer in a form that nothing here recognises is for the tool to judge.
  const isUnread = Object.keys(values).length === 0 && /^\S*\d\S*$|^[\d\s-]+$/.test(message.text);
  return asked && isUnread ? { [asked.name]: message.text } : values;
}

/** Gives each token to at most one parameter, best fit first. */
function assignTokens(parameters: Parameter[], reading: Reading): Values {
  const tokens = splitTokens(reading.message.text);
  const candidates = parameters
    .flatMap((parameter) => tokens.flatMap((_, at) => rateToken(tokens, at, parameter, reading)))
    .sort((first, second) => second.score - first.score);
  const values: Values = {};
  const taken = new Set<number>();
  const amounts = new Map<Parameter, Token>();
  for (const { parameter, position, value } of candidates) {
    if (taken.has(position) || parameter.name in values) continue;
    taken.add(position);
    values[parameter.name] = value;
    if (parameter.format === 'money') amounts.set(parameter, tokens[position] as Token);
  }
  for (const [parameter, token] of amounts) {
    const hasRival = tokens.some(
      (other, at) =>
        !taken.has(at) && !isCardEnding(tokens, at) && fitToken(other, parameter, reading.today),
    );
    if (hasRival || doubtsAmount(token, reading.message.text, parameter))
      values[parameter.name] = UNSURE;
  }
  return values;
}

function rateToken(
  tokens: Token[],
  position: number,
  parameter: Parameter,
  { tool, message, today, held = {}, expectsChange, distinctOnly }: Reading,
): Candidate[] {
  const fitAt = (at: number, target: Parameter): Fit | undefined =>
    tokens[at] && fitToken(tokens[at], target, today);
  const fit = fitAt(position, parameter);
  if (!fit || (distinctOnly && !fit.isDistinct)) return [];
  if (isFreeText(parameter) && isToolWording(String(fit.value), tool)) return [];
  if (isCardEnding(tokens, position)) return [];

  const label = rateLabel(tokens, position, parameter);
  const isHeld = parameter.name in held && held[parameter.name] !== UNSURE;
  // As in "pay 30", for a tool that "Pays a bill".
  const followsVerb = findKeywords(tokens[position - 1]?.text ?? '').some(
    (word) => findKeywords(tool.description)[0] === word,
  );
  const isChange = expectsChange && /^\d/.test(String(fit.value));
  const mayReplace =
    fit.isDistinct || label > 1 || followsVerb || isChange || correction.test(message.text);
  if (isHeld && !mayReplace && !(isFreeText(parameter) && !message.prompt.includes('?'))) return [];

  const group = tool.alternatives.find((alternative) => alternative.includes(parameter)) ?? [];
  // With a saved card chosen, a bare 500 is no security code.
  const isOtherWay =
    group.length > 0 &&
    tool.alternatives.some((way) => way !== group && way.every(({ name }) => name in held));
  if (
    isOtherWay &&
    !(parameter.name in held) &&
    !isQuestionAbout(message.prompt, parameter) &&
    tokens.every((_, at) => !group.some((one) => fitAt(at, one)?.isDistinct))
  )
    return [];
  const followsItsGroup = group.some((member) => fitAt(position - 1, member)?.isDistinct);
  const isAnswer = tokens.length === 1 && isQuestionAbout(message.prompt, parameter);
  const score =
    (fit.isDistinct ? 8 : 0) +
    label * 2 +
    (followsItsGroup || isAnswer ? 3 : 0) +
    (isHeld ? 0 : 1) +
    (parameter.isNeeded ? 0.5 : 0);
  return [{ ...fit, parameter, position, score }];
}

/** "The card ending 4242" names a card, and gives no number. */
function isCardEnding(tokens: Token[], position: number): boolean {
  const words = tokens
    .slice(0, position + 1)
    .slice(-3)
    .map(({ text }) => text);
  return /\b(ending|ends|termina(da)?)( in| en)? \d{4}$/i.test(words.join(' '));
}

/** How clearly the words beside a token name the parameter: 0 to 3. */
function rateLabel(tokens: Token[], position: number, parameter: Parameter): number {
  const textAt = (offset: number): string => tokens[position + offset]?.text ?? '';
  const before = textAt(/^(is|of|=)$/.test(textAt(-1)) ? -2 : -1);
  const names = (word: string, source: string): boolean =>
    findKeywords(word).some((keyword) => findKeywords(source).includes(keyword));
  if (humanize(before) === humanize(parameter.name) || names(before, parameter.name)) return 3;
  if (names(textAt(1), parameter.name)) return 2;
  return names(before, takeFirstSentence(parameter.description)) ? 2 : 0;
}

function readChoice(parameter: Parameter, { text, prompt }: Message): unknown {
  const options = parameter.enum?.filter((option) => mentions(text, String(option)));
  if (options) return options.sort((a, b) => String(b).length - String(a).length)[0];
  if (parameter.type !== 'boolean') return undefined;
  if (isQuestionAbout(prompt, parameter)) {
    if (/^\W*(no|n|nope|false)\b/i.test(text)) return false;
    if (/^\W*(yes|y|yeah|sure|true|s[ií])(?!\p{L})/iu.test(text)) return true;
  }
  const keyword = findKeywords(parameter.name).find((word) => findKeywords(text).includes(word));
  if (!keyword) return undefined;
  return !new RegExp(`(\\bno|\\bnot|n't|\\bwithout) (\\w+ )?${keyword}`, 'i').test(text);
}

/** A name that was typed with no capitals, as in "the weather in oslo". */
function readSubject(parameter: Parameter, { tool, message, held = {} }: Reading): string {
  const isMissing = parameter.isNeeded && !(parameter.name in held);
  const leads = `about|named|called|${humanize(parameter.name)} is${isMissing ? '|in|for' : ''}`;
  const subject = new RegExp(
    `\\b(?:${leads}) (?:the )?([\\p{L}' -]+?)(?: (?:and|on|in|for|with|today|tomorrow|please)\\b|[.,!?]|$)`,
    'iu',
  ).exec(message.text)?.[1];
  return subject && !isToolWording(subject, tool) ? subject : '';
}

function isToolWording(text: string, tool: Tool): boolean {
  return findKeywords(text).every((word) => findKeywords(tool.name).includes(word));
}

function trimAnswer(text: string): string {
  return text.trim().replace(/^(?:it['’]?s|it is) |[.!]$/gi, '');
}
