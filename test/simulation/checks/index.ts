import * as approvals from './approvals.js';
import * as conversation from './conversation.js';
import * as effects from './effects.js';
import * as holds from './holds.js';
import * as steps from './steps.js';
import * as telling from './telling.js';

/** Every export of these files is a check, which yields a sentence for each violation. */
export const CHECKS = { ...effects, ...approvals, ...holds, ...steps, ...telling, ...conversation };

/** The first violation of each check. */
export function findViolations(record) {
  return Object.entries(CHECKS).flatMap(([check, find]) => {
    const [detail] = find(record);
    return detail ? [{ check, detail }] : [];
  });
}
