// What the agent is given, and the actors and checks must agree on.
export const CONFIRMATION_MS = 30_000;
export const STAFF_MS = 60_000;
export const TOOL_TIMEOUT_MS = 8000;
/** The engine assumes that no request reaches a handler later than the timeout and 10 s. */
export const LATEST_ARRIVAL_MS = TOOL_TIMEOUT_MS + 9000;
/** So much of a step's `settleSeconds` can pass before its provider has the request, with the clocks' difference. */
export const SETTLE_MARGIN_MS = 14_000;
/** Amounts are a little over 1,000, so two fit. */
export const BUDGET_MOST = 2500;
export const DAY_MS = 86_400_000;
