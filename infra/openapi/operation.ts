import { ref, type Json } from './components.js';

export const json = (schema: Json): Json => ({ 'application/json': { schema } });
export const body = (schema: Json): Json => ({
  requestBody: { required: true, content: json(schema) },
});

/** `problems` gives, by status, the codes that a caller should be ready for. */
export function operation(
  operationId: string,
  summary: string,
  answers: Record<number, Json | undefined>,
  problems: Record<number, string> = {},
): Json {
  const content = { 'application/problem+json': { schema: ref('Problem') } };
  const responses = [
    ...Object.entries(answers).map(([status, answer]) => [
      status,
      { description: status === '202' ? 'Accepted.' : 'Done.', content: answer },
    ]),
    ...Object.entries({ ...problems, default: 'A problem.' }).map(([status, description]) => [
      status,
      { description, content },
    ]),
  ];
  return { operationId, summary, tags: ['agent'], responses: Object.fromEntries(responses) };
}
