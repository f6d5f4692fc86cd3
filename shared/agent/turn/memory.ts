import { isDeepStrictEqual } from 'node:util';
import type { Log } from '../../http/log.js';
import type { Envelope } from '../../result/envelope.js';
import type { StateScope, ToolManifest } from '../../tool/manifest.js';
import { pick } from '../../tool/pick.js';
import { parseValues } from '../sessions/database.js';
import type { TurnWriter } from './turn-writer.js';

// Remembered values share one document, and go into every prompt.
const LONGEST_VALUE = 4000;

type Values = Record<string, unknown>;

/** What a turn knows beyond its history: remembered values, and the results that `after` needs. */
export class Memory {
  readonly #writer: TurnWriter;
  readonly #prerequisiteNames: string[];
  readonly #state: Record<StateScope, Values>;

  constructor(writer: TurnWriter, prerequisiteNames: string[]) {
    this.#writer = writer;
    this.#prerequisiteNames = prerequisiteNames;
    this.#state = {
      session: parseValues(writer.session.state),
      user: parseValues(writer.user.state),
    };
  }

  /** The values that these tools have declared, and no others. */
  recall(tools: ToolManifest[]): Values {
    const declared = tools.flatMap((tool) => Object.entries(tool.remember));
    return declared.reduce(
      (known, [name, scope]) => ({ ...known, ...pick(this.#state[scope], [name]) }),
      {},
    );
  }

  prerequisitesOf(tool: ToolManifest): Values {
    return pick(parseValues(this.#writer.session.prerequisites), tool.after);
  }

  remember(tool: ToolManifest, values: Values, recalled: Values, log: Log): void {
    for (const [name, value] of Object.entries(pick(values, Object.keys(tool.remember)))) {
      // Writing back what was only recalled would undo another session's newer value.
      if (isDeepStrictEqual(value, recalled[name])) continue;
      const tooLong = JSON.stringify(value).length > LONGEST_VALUE;
      if (tooLong)
        log.warn('A value is too long to remember', { tool: tool.name, parameter: name });
      // The older value goes in any case: the user has replaced it.
      this.#store(tool.remember[name] ?? 'session', name, tooLong ? undefined : value);
    }
  }

  /** A later call that fails withdraws an earlier success, which was about something else. */
  noteResult(name: string, result: Envelope): void {
    if (!this.#prerequisiteNames.includes(name)) return;
    const { session } = this.#writer;
    const last = result.status === 'Success' ? (result.result ?? null) : undefined;
    session.prerequisites = JSON.stringify({ ...parseValues(session.prerequisites), [name]: last });
  }

  #store(scope: StateScope, name: string, value: unknown): void {
    this.#state[scope] = { ...this.#state[scope], [name]: value };
    if (scope === 'session') {
      this.#writer.session.state = JSON.stringify(this.#state.session);
    } else {
      this.#writer.changeUser((user) => ({
        ...user,
        state: JSON.stringify({ ...parseValues(user.state), [name]: value }),
      }));
    }
  }
}
