import { english as app } from '../../functions/payments/wording/english.js';
import { english as agent } from '../../shared/agent/phrases/english.js';

const WARNINGS = [agent.again, agent.maybeAgain, app.payment.repeatWarning];

/** Whether a summary says that the thing was just done, or may have been. No payer here wants it twice. */
export const isWarning = (summary: string) => WARNINGS.some((text) => summary.includes(text));
