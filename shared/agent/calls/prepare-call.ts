import { failure, type Failure } from '../../result/envelope.js';
import type { Tool } from '../../tool/definition/tool.js';
import type { Manifests, ToolManifest } from '../../tool/protocol/manifest.js';
import type { ManifestNews, ToolRequest } from '../../tool/protocol/protocol.js';
import { isCut } from '../../toolbox/cut-result.js';
import { MOST_MANIFEST_CHANGES, type Toolbox } from '../../toolbox/toolbox.js';
import { foldSpelling } from '../../values/json.js';
import { DEFAULT_LOCALE, DEFAULT_TIME_ZONE } from '../../values/locale.js';
import type { CallRef, Given } from '../actions/action.js';
import { writeRequest } from '../actions/perform.js';
import { listEnded, type CallState, type EndedCall } from '../conversation/conversation.js';
import { findNamed, MOST_BYTES_AT_ONCE, sumSizes } from '../sessions/files.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { hasSameInput } from './marks.js';

/** A call's own facts, with all that it is made with. */
export interface PreparedCall {
  given: Given;
  /** For each prerequisite, the call that gave it, unless this call's own arguments say as much. */
  grounds: (CallState | undefined | null)[];
  /** For a call whose prerequisites cannot be given. */
  refusal?: Failure;
}

/** Gathers what a call is made with. It changes nothing. */
export function prepareCall(
  { history, memory, manifests, actor, settings, files, writer }: OpenTurn,
  call: CallState,
  manifest: ToolManifest,
): PreparedCall {
  const { locale, timeZone } = settings.languages.placeOf(actor);
  const given: Given = {
    args: call.args,
    state: memory.recall([manifest]),
    prerequisites: {},
    ...(manifest.takesFiles && { files: findNamed(files, writer.session, call.args) }),
    ...(locale !== DEFAULT_LOCALE && { locale }),
    ...(timeZone !== DEFAULT_TIME_ZONE && { timeZone }),
  };
  const prepared: PreparedCall = { given, grounds: [] };
  if (sumSizes(Object.values(given.files ?? {})) > MOST_BYTES_AT_ONCE)
    prepared.refusal = failure('not_run', 'One call takes files of 21 MB in all. Give it fewer.');
  const facts = listFacts([given.state, call.args]).flat();
  const isNamed = ({ args }: CallState): boolean => {
    const subject = listFacts(args);
    return (
      subject.length > 0 && subject.every((forms) => forms.some((form) => facts.includes(form)))
    );
  };

  for (const name of manifest.after) {
    const exchange = history.conversation.exchanges.findLast((one) =>
      listEnded(one).some((ended) => ended.name === name),
    );
    const ended = listEnded(exchange);
    const sources = ended.filter((source) => source.name === name);
    const [nearest, named] = [sources.at(-1), sources.findLast(isNamed)];
    prepared.grounds.push(named ? null : nearest);
    if (!named && nearest && hasRival(nearest, ended, manifests))
      prepared.refusal = ambiguous(call.name, name);

    // The session keeps the last result whole, and the log only the model's copy of any other.
    const older = named === nearest ? undefined : named?.outcome;
    const { [name]: last } = memory.prerequisites([name]);
    const result = !older
      ? last
      : older.result.status === 'Success'
        ? (older.result.result ?? null)
        : undefined;
    if (result === undefined) continue;
    if (isCut(result)) prepared.refusal = tooLarge(call.name, name);
    given.prerequisites[name] = result;
    const seconds = manifest.withinSeconds?.[name];
    const at = older && !older.notRun ? +older.createdAt : older ? 0 : memory.notedAt(name);
    if (seconds) given.freshUntil = { ...given.freshUntil, [name]: at + seconds * 1000 };
  }
  return prepared;
}

/** Whether another call of a prerequisite stands before the nearest, with no use of it between them. */
function hasRival(nearest: EndedCall, ended: EndedCall[], manifests: Manifests): boolean {
  if (nearest.outcome.result.status !== 'Success') return false;
  const before = ended.slice(0, ended.indexOf(nearest));
  const lastUse = before.findLastIndex(({ name }) =>
    manifests.get(name)?.after.includes(nearest.name),
  );
  return before.slice(lastUse + 1).some((other) => {
    // One that failed in an earlier step has been put right since.
    const counts = other.step === nearest.step || other.outcome.result.status === 'Success';
    return other.name === nearest.name && counts && !hasSameInput(other, nearest);
  });
}

/** Each value with the key that it stands under. A model may wrap one, as in `{ id: { value: 7 } }`. */
function listFacts(value: unknown, keys: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null)
    return [keys.map((key) => `${foldSpelling(key)}=${String(value)}`)];
  if (Array.isArray(value)) return value.flatMap((child) => listFacts(child, keys));
  const entries = Object.entries(value);
  return entries.flatMap(([key, child]) =>
    listFacts(child, entries.length === 1 && keys.length === 1 ? [...keys, key] : [key]),
  );
}

function ambiguous(tool: string, prerequisite: string): Failure {
  const message = `${prerequisite} was called for several things, so it is ambiguous which one this call is for. It was not run.`;
  return failure('ambiguous', message, {
    instructions: [
      `Call ${prerequisite} for one of them and then ${tool}, and only then go on to the next.`,
    ],
  });
}

function tooLarge(tool: string, prerequisite: string): Failure {
  const message = `The result of ${prerequisite} is too large to be passed on whole, so ${tool} was not run.`;
  return failure('prerequisite_missing', message, {
    instructions: [
      `Call ${prerequisite} again, for less if it can be narrowed, and ${tool} right after it.`,
    ],
  });
}

export function writeTurnRequest(
  { writer, actor, cards, settings }: OpenTurn,
  { step, index }: CallRef,
  manifest: ToolManifest,
  given: Given,
): ToolRequest {
  const home = { sessionId: writer.sessionId, nonce: writer.session.nonce };
  const { args, context } = writeRequest(
    { step, index, ...home, actor, given },
    settings.languages,
  );
  return {
    args,
    context: { ...context, claims: actor.claims, secrets: cards.reveal(manifest, args) },
  };
}

export function requireTool(toolbox: Toolbox, { manifests }: OpenTurn, name: string): Tool {
  const [tool, manifest] = [toolbox.find(name), manifests.get(name)];
  if (!tool || !manifest)
    throw new Error(`A move names ${name}, which is not among the turn's tools.`);
  // The tool must be told the manifest by which this move was chosen.
  return { ...tool, manifest };
}

/** Whether a call whose tool has other rules now is left to the next move, which goes by those. */
export function decidesAgain(turn: OpenTurn, { outdated }: ManifestNews): boolean {
  return outdated === true && ++turn.manifestChanges <= MOST_MANIFEST_CHANGES;
}
