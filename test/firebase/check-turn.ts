// Runs while Firebase's emulators are up.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import seed from '../../functions/seed.js';

const { GCLOUD_PROJECT: project, FIRESTORE_EMULATOR_HOST: firestore } = process.env;
const { host, port } = JSON.parse(readFileSync('firebase.json', 'utf8')).emulators.functions;
const agent = `http://${host}:${port}/${project}/us-central1/agent`;
const documents = `http://${firestore}/v1/projects/${project}/databases/(default)/documents`;

async function post(path, body) {
  const response = await fetch(agent + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-user-id': 'demo' },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, `${path} answered ${response.status}: ${text}`);
  return JSON.parse(text);
}

async function converse(lines) {
  const path = `/sessions/${(await post('/sessions', {})).sessionId}`;
  const turns = [];
  for (const text of lines) turns.push(await post(`${path}/messages`, { text }));
  const { confirmation } = turns.at(-1);
  if (confirmation) {
    turns.push(await post(`${path}/confirmations/${confirmation.id}`, { approve: true }));
  }
  return turns.flatMap(({ calls }) => calls).filter(({ result }) => result.status === 'Success');
}

/** The emulator lets the token `owner` past the rules, as IAM does a function. */
async function listAsOwner(collection) {
  const headers = { authorization: 'Bearer owner' };
  return (await (await fetch(`${documents}/${collection}`, { headers })).json()).documents ?? [];
}

/** The emulator takes an unsigned token for a signed-in user. */
function signIn(sub) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  return { authorization: `Bearer ${encode({ alg: 'none' })}.${encode({ sub, user_id: sub })}.` };
}

const namesOf = (calls) => calls.map(({ name }) => name);

await seed();

const lookup = await converse(['Tell me about Riverside Small Group']);
assert.deepEqual(namesOf(lookup), ['listGroups', 'getGroup']);
assert.equal(lookup[1].result.result.Name, 'Riverside Small Group');
console.log('ok: a turn went from the agent to two tools and the sample data');

const card = ['4242 4242 4242 4242', '12/39', '123'];
const payment = await converse(['I want to pay my bill', 'B-1001', '49.99', ...card]);
assert.deepEqual(namesOf(payment), ['processAuthorization', 'processPayment']);
const payments = await listAsOwner('payments');
assert.deepEqual(
  payments.map(({ fields }) => fields.status.stringValue),
  ['succeeded'],
);
assert.equal((await listAsOwner('surehandSessions')).length, 2);
console.log('ok: a confirmed payment and both sessions are in Firestore');

const stored = `http://${firestore}/v1/${payments[0].name}`;
for (const headers of [{}, signIn('demo')]) {
  for (const [method, url, body] of [
    ['GET', stored],
    ['GET', `${documents}/surehandSessions`],
    ['POST', `${documents}/groups`, '{}'],
    ['PATCH', stored, '{}'],
    ['DELETE', stored],
  ]) {
    const { status } = await fetch(url, { method, headers, body });
    assert.equal(status, 403, `The rules let a client ${method} ${url} (${status}).`);
  }
}
console.log('ok: the rules deny a client, signed in or not, every kind of read and write');
