// With a planted fault, the bundler puts this in the place of the engine's own module.
import { advance as real } from '../../../shared/agent/actions/advance.js';

export * from '../../../shared/agent/actions/advance.js';

export const advance = (...move) => (globalThis.plantedAdvance?.(real) ?? real)(...move);
