// A tool is made from its traits. It is kept from run to run, and finds its world in `claims`.
import * as z from 'zod';
import { defineTool, failure, pending, success, unknownOutcome } from '../../../shared/index.js';
import { BUDGET_MOST, STAFF_MS, TOOL_TIMEOUT_MS } from '../world/settings.js';
import { InjectedError } from '../world/world.js';
import { takeSteps } from './steps.js';

/**
 * How likely a tool is to have each trait, if it has the one that it `needs`, and not that under
 * `unless`. No redeploy changes one that `isFixed`.
 */
export const TRAITS = {
  steps: { chance: 0.55, isFixed: true },
  /** It hands `step` on, so its source does not show that it has any. */
  helper: { chance: 0.35, needs: 'steps' },
  confirm: { chance: 0.5 },
  approvers: { chance: 0.5, needs: 'confirm' },
  check: { chance: 0.3 },
  lock: { chance: 0.35 },
  budget: { chance: 0.4 },
  // An agent gives a tool no prerequisite that it was not built with.
  after: { chance: 0.15, isFixed: true },
  idempotent: { chance: 0.35 },
  recover: { chance: 0.65, unless: 'steps' },
  pending: { chance: 0.6, needs: 'recover' },
  cancel: { chance: 0.5, needs: 'pending' },
  /** It waits for a minute, and not for days. */
  impatient: { chance: 0.3 },
  endsTurn: { chance: 0.2 },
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
  // This one learns that it has steps, and must not know it in the next run.
  if (traits.helper) return defineWith(name, traits, budgetMs);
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
    const plan = traits.steps && { plan: { fee: app.fees.get(amount) ?? 1 } };
    const staff = traits.approvers && { approvers: ['staff'], expiresInSeconds };
    return summary && { summary, display: { type: 'key', key }, ...staff, ...plan };
  }

  async function check(_, { claims: { world } }) {
    await world.pause(1, 300);
    if (world.strikes('check throws', name)) throw new InjectedError('a check threw');
    if (world.strikes('check refuses', name)) return failure('not_allowed', 'It is not allowed.');
  }

  const succeed = (receipt) => success({}, { receipt, endsTurn: traits.endsTurn });

  /** Notes what the checks should know of a request that has reached the handler. */
  function enter(amount: number, claims) {
    const summary = summarize(amount, claims);
    const subject = traits.lock && lock({ amount });
    return Object.assign(claims.visit, { traits, amount, summary, subject });
  }

  function report(effect, { claims: { world, visit } }) {
    if (!effect) return undefined;
    // Code writes the receipt from the summary, if there is one.
    const receipt = effect.summary ? undefined : `${name} ${effect.amount} ${visit.action}`;
    if (world.clock.now < effect.endsAt) return pending({ receipt, expiresInSeconds });
    return effect.fails ? failure('failed', 'It failed.', { receipt }) : succeed(receipt);
  }

  async function run({ amount }, context) {
    const { idempotencyKey: reference, prerequisites, claims } = context;
    const { world, app, visit } = claims;
    const { summary } = enter(amount, claims);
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

  function runSteps(take, amount: number, { prerequisites, claims, plan }) {
    const visit = enter(amount, claims);
    visit.receipt = plan ? undefined : `${name} ${amount} ${visit.action}`;
    const given = { amount, account: prerequisites.selectAccount?.account, fee: plan?.fee };
    return takeSteps(take, given, claims, () => succeed(visit.receipt));
  }

  function runOpenly({ amount }, context) {
    return runSteps((name, options) => context.step(`${name}`, options), amount, context);
  }

  function runByHelper({ amount }, context) {
    return runSteps(context.step, amount, context);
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
  const handler = traits.helper ? runByHelper : traits.steps ? runOpenly : run;
  return defineTool({ ...COMMON, name, parameters, run: handler, ...Object.fromEntries(chosen) });
}
