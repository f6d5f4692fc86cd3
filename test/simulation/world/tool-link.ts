import type { Instance } from './cluster.js';
import { readOrder } from './insides.js';
import { LATEST_ARRIVAL_MS } from './settings.js';
import { InjectedError } from './world.js';

// A tool in another process does not learn that its caller has stopped waiting.
const neverAborts = new AbortController().signal;

/**
 * An instance's way to whatever is deployed under a tool's name, with its delays and faults.
 * A `visit` is one request. The link notes its times on it, and the handler what it was given.
 */
export function linkTool(instance: Instance, app, built) {
  const { world, name, engine } = instance;
  const { clock, record } = world;
  const toolName = built.manifest.name;
  const travel = () =>
    world.strikes('tool stalls', name) ? world.pause(3000, LATEST_ARRIVAL_MS) : world.pause(1, 40);
  let outageUntil = 0;

  async function carry(route, { args, context }, scope, visit) {
    // The request has left, so the tool goes on without the agent.
    if (world.strikes('crash at a tool', name)) instance.crash();
    if (world.strikes('tool outage', name)) outageUntil = clock.now + 2000;
    if (clock.now < outageUntil) throw new engine.NotDeliveredError('The tool is down.');
    await travel();
    if (world.strikes('tool request lost', name)) throw new InjectedError('a request was lost');
    const tool = app.findTool(toolName);
    if (!tool) throw new engine.ToolGoneError('The tool is gone.');

    visit.arrivedAt = clock.now;
    visit.hasOldRules = context.manifest !== tool.manifest.digest;
    // Tools are kept from run to run, so all that they need of this one travels with the request.
    const request = { args, context: { ...context, claims: { world, app, visit } } };
    const answer = world.seam('tool', tool.answer);
    const response = await answer(route, request, { ...scope, signal: neverAborts });
    visit.answeredAt = clock.now;
    await travel();
    instance.requireAlive();
    if (world.strikes('tool answer lost', name)) throw new InjectedError('an answer was lost');
    return response;
  }

  async function answer(route, request, scope) {
    instance.requireAlive();
    const { idempotencyKey, ticket, sessionId, userId } = request.context;
    const action = record.actionOf(idempotencyKey);
    action.ticket = ticket;
    action.chat ??= record.chatOf(sessionId);
    const order = readOrder(request.context);
    const visit = { action, userId, order, tool: toolName, sentAt: clock.now };
    action.hasHelper ||= app.traitsByName.get(toolName)?.helper;
    if (route === 'run' && order) {
      action.orders.push((record.lastOrder = visit));
      world.noteSend();
    } else if (route === 'run' && !built.manifest.readOnly) {
      // Code that acts at once on the store's answer cannot know what happened while that travelled.
      const { servedAt, answeredAt } = instance.lastAnswer;
      const before = action.attempts.at(-1)?.decidedAt ?? clock.now;
      visit.decidedAt = answeredAt === clock.now ? servedAt : before;
      action.attempts.push(visit);
      world.noteSend();
    }
    const label = `${route} ${toolName} ${action}${order ? ` (${order.part} ${order.step})` : ''}`;
    world.note(name, `sends ${label} ${JSON.stringify(request.args) ?? ''}`);
    const response = await carry(route, request, scope, visit).finally(() => (visit.isOver = true));
    const { error, status = 'no objection' } =
      response.objection ?? response.steps?.finding ?? response;
    world.note(name, `hears ${error?.code ?? status} for ${label}`);
    return response;
  }

  return { ...built, answer };
}
