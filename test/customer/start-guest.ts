import { createClient } from '../../shared/client/index.js';
import { success } from '../../shared/index.js';
import { call, connect, say, spyTool, startAgent } from '../support/agent.js';

export async function start({ tools = [], ...options } = {}) {
  const prove = spyTool('prove', {
    guests: true,
    run: ({ note }) => success({}, { identify: { userId: note, roles: ['customer', 'staff'] } }),
  });
  const orders = spyTool('orders', { readOnly: true, remember: { note: 'user' } });
  const agent = await startAgent({ guests: true, tools: [prove, orders, ...tools], ...options });
  async function newGuest() {
    const { token } = await createClient({ url: agent.url }).createGuest();
    return { ...connect(agent.url, { authorization: `Bearer ${token}` }), token };
  }
  const guest = await newGuest();
  const session = await guest.open('chat');
  const play = (script, on = session) => (agent.model.script.push(...script), on.send('Go on.'));
  const proveAs = (user) => play([call('prove', { note: user }), say('Welcome.')]);
  const claim = (user, guestToken = guest.token) =>
    agent.as(user).request('POST', `${session.path}/claim`, { guestToken });
  return {
    agent,
    model: agent.model,
    prove,
    orders,
    newGuest,
    guest,
    session,
    play,
    proveAs,
    claim,
  };
}
