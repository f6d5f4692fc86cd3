import { expect, test } from 'vitest';
import { checkRequest } from '../../shared/testing/check-request.js';

const user = (...parts) => ({ role: 'user', parts });
const model = (...parts) => ({ role: 'model', parts });
const text = { text: 'Hello' };
const call = (name) => ({ functionCall: { id: `id-${name}`, name } });
const signed = (name) => ({ ...call(name), thoughtSignature: 'c2ln' });
const response = (name, changes = {}) => ({
  functionResponse: { id: `id-${name}`, name, response: {}, ...changes },
});
const history = (...contents) => ({ contents });
const answered = (...parts) => history(user(text), model(signed('a'), call('b')), user(...parts));
const configured = (settings) => ({ contents: [user(text)], ...settings });
const declared = (...functionDeclarations) => configured({ tools: [{ functionDeclarations }] });
const withProperties = (properties) =>
  declared({ name: 'a', parametersJsonSchema: { type: 'object', properties } });
const thinking = (thinkingConfig) => configured({ generationConfig: { thinkingConfig } });

test.each([
  ['parallel calls', answered(response('a'), response('b'))],
  ['an old unsigned call', history(user(text), model(call('a')), user(response('a')), user(text))],
  ['unsigned model text', history(user(text), model(text), user(text))],
  ['a parameter named like a keyword', withProperties({ const: { default: { examples: 1 } } })],
  ['a thinking level', thinking({ thinkingLevel: 'LOW' })],
  ['the highest thinking level', thinking({ thinkingLevel: 'XHIGH' })],
])('accepts %s', (_, body) => {
  expect(checkRequest(body)).toBeUndefined();
});

test.each([
  ['JSON object', null],
  ['must not be empty', history()],
  ['wrong type', history(null)],
  ['has no parts', history(user())],
  ['user or model', history({ role: 'tool', parts: [text] })],
  ['end on a model turn', history(user(text), model(text))],
  ['right after a user turn', history(model(signed('a')), user(response('a')))],
  ['1 function responses for 0 calls', history(user(response('a')))],
  ['1 function responses for 2 calls', answered(response('a'))],
  ['0 function responses for 2 calls', answered(text)],
  ['nothing else', answered(response('a'), response('b'), text)],
  ['name of its call', answered(response('b'), response('a'))],
  ['id of its call', answered(response('a', { id: undefined }), response('b'))],
  ['must be an object', answered(response('a', { response: [] }), response('b'))],
  ['$ref', answered(response('a', { response: { list: [{ $ref: 'x' }] } }), response('b'))],
  ['thought signature', history(user(text), model(call('a')), user(response('a')))],
  ['valid function name', declared({ name: '1st' })],
  ['valid function name', declared({ name: 'a'.repeat(65) })],
  ['declared twice', declared({ name: 'a' }, { name: 'a' })],
  ['both parameters', declared({ name: 'a', parameters: {}, parametersJsonSchema: {} })],
  ['type object', declared({ name: 'a', parametersJsonSchema: { type: 'string' } })],
  ['valid parameter name', withProperties({ 'first-name': {} })],
  ['keyword const', withProperties({ list: { items: { anyOf: [{ const: 1 }] } } })],
  ['calling mode', configured({ toolConfig: { functionCallingConfig: { mode: 'OFF' } } })],
  ['thinkingLevel must be', thinking({ thinkingLevel: 'MINIMAL' })],
  ['thinkingBudget', thinking({ thinkingLevel: 'LOW', thinkingBudget: 0 })],
])('refuses, saying "%s"', (reason, body) => {
  expect(checkRequest(body)).toContain(reason);
});
