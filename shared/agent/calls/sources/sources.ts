import type { Envelope } from '../../../result/envelope.js';
import { listAt } from '../../../tool/invocation/list-guarded-values.js';
import type { GuardedValue } from '../../../tool/protocol/guarded-value.js';
import type { ToolManifest } from '../../../tool/protocol/manifest.js';
import { readVisible } from '../../../toolbox/cut-result.js';
import { callsOf, type Conversation } from '../../conversation/conversation.js';
import { findOffset } from '../../model/describe-user.js';
import type { Provenance, Recalled } from '../../sessions/memory.js';
import { Evidence } from './evidence.js';

export const USER = 'user';
export const PAGE = 'page';
// Those of all remembered values share a document with them.
const LONGEST_PROVENANCE = 5000;

const READABLE =
  /^(\+\d{7,15}|\d{4}-\d\d-\d\d)$|^((?:\d{4}-\d\d-\d\dT)?\d\d:\d\d)(?::00(?:\.0+)?)?(Z|[+-]\d\d:\d\d)?$/;

type Place = { locale: string; timeZone: string };

/** Finds where values came from, in a conversation as it stands and in what is remembered. */
export class Sources {
  readonly #conversation: Conversation;
  readonly #recalled: Recalled[];
  readonly #place: Place;
  readonly #evidence = new Map<string, Evidence>();

  constructor(conversation: Conversation, recalled: Recalled[], place: Place) {
    this.#place = place;
    this.#conversation = conversation;
    this.#recalled = recalled;
  }

  async vouchFor(guarded: GuardedValue): Promise<boolean> {
    const { sources, value } = guarded;
    if (sources.some((source) => this.#of(source).holds(guarded)) || this.#isOld(guarded))
      return true;
    return sources.includes(USER) && typeof value === 'string' && this.#wasMeant(value);
  }

  presumeApproved(values: GuardedValue[]): void {
    for (const { value, currency } of values) this.#of(USER).addWhole(value, currency);
  }

  /** Whether the user wrote this date, time or phone number in their own way. */
  async #wasMeant(value: string): Promise<boolean> {
    const [, whole, time, zone] = READABLE.exec(value) ?? [];
    const sought = whole ?? time;
    if (!sought || this.#of(USER).isShifted(value)) return false;
    const isLocal =
      !zone ||
      (sought.includes('T') &&
        zone.replace('Z', '+00:00') === findOffset(this.#place.timeZone, new Date(value)));
    const { listReadings } = await import('./readings.js');
    const messages = this.#conversation.turns.flatMap(({ openings }) =>
      openings.filter(({ role }) => role === 'user'),
    );
    return (
      isLocal && messages.some((message) => listReadings(message, this.#place).includes(sought))
    );
  }

  /** What to keep beside a value that is being remembered, for any of these tools' rules. */
  trace(value: unknown, manifests: ToolManifest[]): Provenance {
    const named = manifests.flatMap(({ from = {} }) => Object.values(from).flat());
    const parts = new Set(listAt([], { input: value }).map((part) => part.value));
    // The user too, since a later rule may name them.
    const found = [...new Set([USER, ...named])].flatMap((source) =>
      [...parts]
        .flatMap((part) => this.#of(source).spell(part))
        .map((spelt): Provenance[number] => [source, spelt]),
    );
    let characters = 0;
    return found.filter(
      (pair) => (characters += JSON.stringify(pair).length) <= LONGEST_PROVENANCE,
    );
  }

  /** Adding a rule must not have every user type again what they gave before it. */
  #isOld({ path, value }: GuardedValue): boolean {
    const [parameter, ...keys] = path.split('.');
    return this.#recalled
      .filter(({ name, provenance }) => name === parameter && !provenance)
      .some((old) => listAt(keys, { input: old.value }).some((part) => part.value === value));
  }

  #of(source: string): Evidence {
    let evidence = this.#evidence.get(source);
    if (!evidence) this.#evidence.set(source, (evidence = this.#gather(source)));
    return evidence;
  }

  #gather(source: string): Evidence {
    const evidence = new Evidence(this.#place.locale);
    for (const [kept, value] of this.#recalled.flatMap(({ provenance = [] }) => provenance)) {
      if (kept === source) evidence.addWhole(value);
    }
    if (source === USER) {
      const typed = this.#conversation.exchanges.filter(({ isNews }) => !isNews);
      for (const { text } of typed) evidence.addTyped(text);
      const approved = typed
        .flatMap(callsOf)
        .filter(({ shown }) => shown.some(({ approvedAt }) => approvedAt));
      for (const { value, currency } of approved.flatMap(({ unsourced = [] }) => unsourced))
        evidence.addWhole(value, currency);
      return evidence;
    }
    const [tool, ...under] = source.split('.');
    if (tool === PAGE) {
      for (const { page } of this.#conversation.turns.flatMap(({ openings }) => openings))
        evidence.addResult(page, under);
    }
    for (const { name, result } of this.#listOutcomes()) {
      if (name !== tool || result.status !== 'Success') continue;
      evidence.addResult(readVisible(result.result), under);
    }
    return evidence;
  }

  #listOutcomes(): { name: string; result: Envelope }[] {
    return this.#conversation.turns.flatMap(({ results, openings }) => [
      ...results,
      ...openings.flatMap(({ outcome }) => outcome ?? []),
    ]);
  }
}
