/** For the local stack's own routes. With a body it is a POST. */
export async function fetchJson<Answer>(path: string, body?: object): Promise<Answer> {
  const response = await fetch(path, body && { method: 'POST', body: JSON.stringify(body) }).catch(
    (cause: unknown) => {
      throw new Error('The local stack does not answer. Is it running?', { cause });
    },
  );
  const answer = (await response.json()) as Answer & { detail?: string };
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
