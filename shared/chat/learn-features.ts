import type { Client, Features } from '../client/index.js';

/** What one agent takes. It is asked until it has answered. */
export interface Learner {
  known?: Features;
  ask(): Promise<Features>;
}

export function learnFeatures(client: Client, onKnown: () => void): Learner {
  let asking: Promise<Features> | undefined;
  async function read(): Promise<Features> {
    const features = await client.readFeatures().catch((error: unknown) => {
      asking = undefined;
      throw error;
    });
    learner.known = features;
    onKnown();
    return features;
  }
  const learner: Learner = { ask: () => (asking ??= read()) };
  return learner;
}
