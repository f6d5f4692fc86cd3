// A tool is made from its traits. It is kept from run to run, and finds its world in `claims`.
import * as z from 'zod';
import { defineTool, failure, pending, success, unknownOutcome } from '../../../shared/index.js';
import { BUDGET_MOST, STAFF_MS, TOOL_TIMEOUT_MS } from '../world/settings.js';
import { InjectedError } from '../world/world.js';

/** How likely a tool is to have each trait, if it has the trait that this one `needs`. */
export const TRAITS = {
  confirm: { chance: 0.5 },
  approvers: { chance: 0.5, needs: 'confirm' },
  check: { chance: 0.3 },
  lock: { chance: 0.35 },
  budget: { chance: 0.4 },
  after: { chance: 0.15 },
  idempotent: { chance: 0.35 },
  recover: { chance: 0.65 },
  pending: { chance: 0.6, needs: 'recover' },
  cancel: { chance: 0.5, needs: 'pending' },
  /** It waits for a minute, and not for days. */
  impatient: { chance: 0.3 },
};

const COMMON = { description: 'Simulated.', timeoutSeconds: TOOL_TIMEOUT_MS / 1000 };
const parameters = z.object({ amount: z.number() });
const made = new Map();

export const selectAccount = defineTool({
  ...COMMON,
  name: 'selectAccount',
  parameters: z.object({ account: z.string() }),
  readOnly: true,
  run: ({ account }) => success({ account }),
});

export function makeTool(name: string, traits, budgetMs: number) {
  const id = JSON.stringify([name, traits, budgetMs]);
  return made.get(id) ?? made.set(id, defineWith(name, traits, budgetMs)).get(id);
}

function defineWith(name: string, traits, budgetMs: number) {
  const expiresInSeconds = traits.impatient ? STAFF_MS / 1000 : undefined;
  const lock = ({ amount }) => `order ${amount % 2}`;
  const budget = { name: 'all', most: BUDGET_MOST, hours: budgetMs / 3_600_000 };

  /** Every third fee is waived, and then nobody need be asked. */
  function summarize(amount: number, { app }) {
    const fee = app.fees.get(amount) ?? 1;
    return traits.confirm && fee % 3 !== 0 && `${name} ${amount}, for a fee of ${fee}?`;
  }

  function confirm({ amount }, { claims, idempotencyKey: key }) {
    const { world, app } = claims;
    if (world.strikes('fee changes', name)) app.fees.set(amount, (app.fees.get(amount) ?? 1) + 1);
    const summary = summarize(amount, claims);
    const staff = traits.approvers && { approvers: ['staff'], expiresInSeconds };
    return summary && { summary, display: { type: 'key', key }, ...staff };
  }

  async function check(_, { claims: { world } }) {
    await world.pause(1, 300);
    if (world.strikes('check throws', name)) throw new InjectedError('a check threw');
    if (world.strikes('check refuses', name)) return failure('not_allowed', 'It is not allowed.');
  }

  function report(effect, { claims: { world, visit } }) {
    if (!effect) return undefined;
    // Code writes the receipt from the summary, if there is one.
    const receipt = effect.summary ? undefined : `${name} ${effect.amount} ${visit.action}`;
    if (world.clock.now < effect.endsAt) return pending({ receipt, expiresInSeconds });
    return effect.fails ? failure('failed', 'It failed.', { receipt }) : success({}, { receipt });
  }

  async function run({ amount }, context) {
    const { idempotencyKey: reference, prerequisites, claims } = context;
    const { world, app, visit } = claims;
    const summary = summarize(amount, claims);
    const subject = traits.lock && lock({ amount });
    Object.assign(visit, { traits, amount, summary, subject });
    const account = prerequisites.selectAccount?.account;
    const manner = { deduplicates: traits.idempotent, isSlow: traits.pending };
    try {
      const request = { visit, reference, amount, account, summary, ...manner };
      const busy = failure('busy', 'The provider is busy.', { receipt: `${name} ${amount}` });
      return report(await app.provider.send(request), context) ?? busy;
    } catch (error) {
      if (world.random.chance(0.5)) return unknownOutcome();
      throw error;
    }
  }

  const ask = (how: string) => async (context) =>
    report(await context.claims.app.provider[how](context.idempotencyKey), context);

  const optional = {
    confirm,
    check,
    lock,
    budget: { ...budget, amount: ({ amount }) => amount },
    after: [selectAccount],
    idempotent: true,
    recover: ask('find'),
    cancel: ask('cancel'),
  };
  const chosen = Object.entries(optional).filter(([trait]) => traits[trait]);
  return defineTool({ ...COMMON, name, parameters, run, ...Object.fromEntries(chosen) });
}
