import { isDeepStrictEqual } from 'node:util';
import type { Log } from '../../http/log.js';
import type { Envelope, Success } from '../../result/envelope.js';
import type { Tool } from '../../tool/definition/tool.js';
import type { StateScope, ToolManifest } from '../../tool/protocol/manifest.js';
import { keepWhole } from '../../toolbox/cut-result.js';
import { isTooDeep } from '../../values/json.js';
import { pick } from '../../values/pick.js';
import { parseValues } from '../storage/database.js';
import { NEW_USER, type UserDocument } from '../storage/documents.js';
import { Numbers } from '../storage/numbers.js';
import type { SessionWriter } from './session-writer.js';
import type { WaitingCall } from './waiting-list.js';

// Remembered values go into every prompt, and share a document of 1 MiB with the prerequisites.
const LONGEST_VALUE = 4000;
const MOST_BYTES = { state: 100_000, provenance: 150_000, prerequisites: 400_000 };

type Values = Record<string, unknown>;
type Rivals = WaitingCall['rivals'];
type Remembered = Pick<UserDocument, 'state' | 'provenance'>;

/** The parts of a remembered value that had a source, each with that source. */
export type Provenance = [source: string, value: string | number][];

/** A remembered value. It has no provenance if the agent had no `from` when it was kept. */
export interface Recalled {
  name: string;
  value: unknown;
  provenance?: Provenance;
}

interface Remembering {
  values: Values;
  /** What the call was given. */
  recalled: Values;
  provenance?: Record<string, Provenance>;
}

/** What a turn knows beyond its history: remembered values, and the results that `after` needs. */
export class Memory {
  readonly #writer: SessionWriter;
  readonly #log: Log;
  readonly #prerequisiteNames: string[];
  readonly #timedNames: string[];
  /** With this turn's changes. A guest has none, and all that they give is kept with the session. */
  #user: Remembered | undefined;

  constructor(
    writer: SessionWriter,
    user: UserDocument | undefined,
    tools: readonly Tool[],
    log: Log,
  ) {
    this.#writer = writer;
    this.#log = log;
    this.#prerequisiteNames = tools.flatMap(({ manifest }) => manifest.after);
    this.#timedNames = tools.flatMap(({ manifest }) => Object.keys(manifest.withinSeconds ?? {}));
    this.#user =
      user &&
      new Numbers(writer.session.owner).move(
        { state: user.state, ...(user.provenance && { provenance: user.provenance }) },
        new Numbers(writer.sessionId),
      );
  }

  /** The values that these tools have declared, and no others. */
  recall(tools: ToolManifest[]): Values {
    const session = parseValues(this.#writer.session.state);
    // What the user gave as a guest holds for this session, unless they have a value of their own.
    const asGuest = this.#writer.session.identified ? session : {};
    const state = { session, user: { ...asGuest, ...parseValues(this.#scope('user').state) } };
    const declared = tools.flatMap((tool) => Object.entries(tool.remember));
    return declared.reduce(
      (known, [name, scope]) => ({ ...known, ...pick(state[scope], [name]) }),
      {},
    );
  }

  isPrerequisite(name: string): boolean {
    return this.#prerequisiteNames.includes(name);
  }

  prerequisites(names: string[]): Values {
    const { prerequisites } = this.#writer.session;
    const numbers = new Numbers(this.#writer.sessionId);
    // After a change of secrets, one that had a sealed number must be called again.
    const opens = ([, result]: [string, unknown]): boolean =>
      [...numbers.list(result).values()].every(Boolean);
    return Object.fromEntries(
      Object.entries(pick(parseValues(prerequisites), names)).filter(opens),
    );
  }

  /** When a prerequisite last succeeded, or 0 if that was before it could go stale. */
  notedAt(name: string): number {
    return Number(parseValues(this.#writer.session.prerequisiteTimes)[name]) || 0;
  }

  /** All that is remembered, with where it came from. */
  listRecalled(): Recalled[] {
    return [this.#writer.session, this.#user ?? NEW_USER].flatMap((scope) => {
      const provenance = parseValues(scope.provenance) as Record<string, Provenance>;
      return Object.entries(parseValues(scope.state)).map(([name, value]) => ({
        name,
        value,
        provenance: pick(provenance, [name])[name],
      }));
    });
  }

  remember(tool: ToolManifest, { values, recalled, provenance }: Remembering): void {
    for (const [name, value] of Object.entries(pick(values, Object.keys(tool.remember)))) {
      const scope = tool.remember[name] ?? 'session';
      const fits = !isTooDeep(value) && (JSON.stringify(value)?.length ?? 0) <= LONGEST_VALUE;
      const sources = provenance?.[name];
      // Writing back what was only recalled would undo another session's newer value.
      if (fits && isDeepStrictEqual(value, recalled[name])) {
        const known = parseValues(this.#scope(scope).provenance)[name] as Provenance | undefined;
        const isNews = known && sources && sources.length > known.length;
        if (isNews) this.#store(scope, 'provenance', name, sources);
        continue;
      }
      if (!fits)
        this.#log.warn('A value is too long to remember', { tool: tool.name, parameter: name });
      // The older value goes in any case: the user has replaced it.
      this.#store(scope, 'state', name, fits ? value : undefined);
      if (sources) this.#store(scope, 'provenance', name, fits ? sources : []);
    }
  }

  /**
   * For a call that ended late, which must not undo a newer value. Without a rival in this session,
   * a value that has changed was set by another. Gives the names that it remembered.
   */
  rememberLate(
    tool: ToolManifest,
    { values, recalled, provenance }: Remembering,
    rivals: Rivals = {},
  ): string[] {
    const current = this.recall([tool]);
    const names = Object.keys(pick(values, Object.keys(tool.remember))).filter((name) =>
      Object.hasOwn(rivals, name)
        ? rivals[name] === 'older'
        : isDeepStrictEqual(current[name], recalled[name]),
    );
    this.remember(tool, { values: pick(values, names), recalled: current, provenance });
    return names;
  }

  /** A later call that fails withdraws an earlier success, which was about something else. */
  noteResult(name: string, result: Envelope, { isRepeat = false } = {}): void {
    if (!this.isPrerequisite(name)) return;
    const last =
      result.status === 'Success' ? ((keepWhole(result) as Success).result ?? null) : undefined;
    const { prerequisites, prerequisiteTimes } = this.#writer.session;
    this.#writer.update({ prerequisites: this.#put('prerequisites', prerequisites, name, last) });
    // A repeat is not run, so it makes nothing fresh.
    if (isRepeat || !this.#timedNames.includes(name)) return;
    const times = {
      ...parseValues(prerequisiteTimes),
      [name]: last === undefined ? 0 : Date.now(),
    };
    this.#writer.update({ prerequisiteTimes: JSON.stringify(times) });
  }

  #scope(scope: StateScope): Remembered {
    return (scope === 'user' && this.#user) || this.#writer.session;
  }

  #store(scope: StateScope, kind: keyof Remembered, name: string, value: unknown): void {
    const put = <Holder extends Remembered>(holder: Holder): Holder => ({
      ...holder,
      [kind]: this.#put(kind, holder[kind] ?? '{}', name, value),
    });
    if (scope === 'session' || !this.#user) return this.#writer.update(put(this.#writer.session));
    this.#user = put(this.#user);
    const { database, session, sessionId } = this.#writer;
    this.#writer.change(async (draft) => {
      const newest = (await draft.read(database.users, session.owner)) ?? NEW_USER;
      draft.put(
        database.users,
        session.owner,
        new Numbers(sessionId).move(put(newest), new Numbers(session.owner)),
      );
    });
  }

  /** Past the bound, the values that were written longest ago make room. */
  #put(kind: keyof typeof MOST_BYTES, json: string, name: string, value: unknown): string {
    const others = Object.entries(parseValues(json)).filter(([other]) => other !== name);
    for (;;) {
      const changed = JSON.stringify(Object.fromEntries([...others, [name, value]]));
      const oldest = Buffer.byteLength(changed) > MOST_BYTES[kind] && others.shift();
      if (!oldest) return changed;
      this.#log.warn('The oldest value was forgotten, to make room', { kind, name: oldest[0] });
    }
  }
}
