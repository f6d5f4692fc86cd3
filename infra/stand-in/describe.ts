import type { Event } from './read-event.js';
import type { Call } from './call.js';
import type { History } from './read-history.js';
import type { Parameter, Tool } from './read-tools.js';
import { allSentences, type Sentences } from './sentences.js';
import { takeFirstSentence } from './words.js';

export function describeAbilities(tools: Tool[], history: History): string {
  const { sentences, turns, isGuest, lacksStart } = history;
  const { noTools, useWords, quote } = sentences;
  const intro = [
    sentences.intro,
    turns.at(-1)?.files?.length && sentences.cannotSee,
    lacksStart && sentences.lacksStart,
    isGuest && sentences.guest,
  ]
    .filter(Boolean)
    .join(' ');
  if (tools.length === 0) return `${intro} ${noTools}`;
  const lines = tools.map((tool) => `- ${quote(takeFirstSentence(tool.description)) || tool.name}`);
  return [`${intro} ${useWords}`, ...lines].join('\n');
}

export function askFor(parameter: Parameter, sentences: Sentences): string {
  const { description, example, source } = parameter;
  const question = phraseQuestion(parameter, sentences);
  if (source ?? parameter.isFile) return question;
  const meaning = takeFirstSentence(
    description.replace(/(Format:|Example:|Leave out|Remembered).*/, ''),
  );
  const choices = parameter.type === 'boolean' ? sentences.yesOrNo : parameter.enum;
  // A placeholder is an example for a model; a person types the real thing.
  const sample = example && !example.startsWith('<') ? `${sentences.forExample} ${example}.` : '';
  const hint = choices ? `${sentences.oneOf} ${choices.join(', ')}.` : sample;
  return [question, sentences.explain(meaning.trim()), hint].filter(Boolean).join(' ');
}

/** The stand-in keeps no state, so it reads its own question back from the history. */
export function isQuestionAbout(prompt: string, parameter: Parameter): boolean {
  return allSentences.some((each) => prompt.includes(phraseQuestion(parameter, each)));
}

function phraseQuestion({ name, source, isFile }: Parameter, sentences: Sentences): string {
  if (isFile) return sentences.attach(name);
  return source ? sentences.whichOne : sentences.whatIs(name);
}

export function describeEvent(event: Event, sentences: Sentences): string {
  const { news, of } = sentences;
  if ('text' in event) return `${news}: ${event.text}`;
  return `${news} ${of(event.call.name)}. ${phraseOutcome(event.call, sentences)}`;
}

export function phraseOutcome({ outcome }: Call, sentences: Sentences): string {
  switch (outcome.status) {
    case 'Success':
      return describeResult(outcome.result, sentences);
    case 'NoData':
      return sentences.nothingFound;
    case 'Unknown':
      return sentences.unknown;
    case 'Pending':
      return sentences.pending;
    case 'NeedsConfirmation':
      return outcome.summary;
    case 'Error':
      return outcome.error.code === 'declined'
        ? sentences.declined
        : `${sentences.failed} ${sentences.cause(outcome.error.code, outcome.error.message)}`;
    default:
      return describeResult(outcome, sentences);
  }
}

function describeResult(result: unknown, sentences: Sentences): string {
  const { items, nextCursor } = Object(result) as { items?: unknown; nextCursor?: unknown };
  const list = Array.isArray(result) ? result : items;
  if (!Array.isArray(list))
    return [sentences.done, ...describeFields(result, sentences)].join('\n');
  const lines = list.map((item) => `- ${describeValue(item, sentences)}`);
  const more = nextCursor ? [sentences.showMore] : [];
  return [sentences.found, ...lines, ...more].join('\n');
}

function describeFields(value: unknown, sentences: Sentences): string[] {
  if (typeof value !== 'object' || value === null)
    return [describeValue(value, sentences)].filter(Boolean);
  return listShownFields(value).flatMap(([name, field]) => {
    const text = describeValue(field, sentences);
    return text ? `${sentences.label(name)}: ${text}` : [];
  });
}

function describeValue(value: unknown, sentences: Sentences): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return sentences.quote(value);
  if (typeof value !== 'object') return JSON.stringify(value);
  const fields = listShownFields(value).map(([, field]) => describeValue(field, sentences));
  return fields.filter(Boolean).join(', ');
}

/** Keys mean nothing to a reader. */
function listShownFields(value: object): [string, unknown][] {
  return Object.entries(value).filter(([name, field]) => !/IdKey$/i.test(name) && field !== null);
}
