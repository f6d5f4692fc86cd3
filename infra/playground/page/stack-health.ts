import type { Call } from 'surehand/client';
import { button, find, make } from './dom.js';
import type { Fault, Health, ProjectView } from './stack-api.js';

const BROKEN = 'Your edit does not build, so calls still run the last good build.';

const PAUSE_MS = 1000;

const problem = find('stack-problem');
const faultBar = find('fault');
let faults: Fault[] = [];
let lastSeen = new Date().toISOString();

/** Shows a broken edit and each new exception, and gives the project anew after each good build. */
export function followStack(onProject: (project: ProjectView) => void): void {
  let shownBuild: string | undefined;
  void (async function look(): Promise<void> {
    try {
      const { buildId } = await readHealth();
      if (buildId === shownBuild) return;
      onProject(await fetchJson<ProjectView>('/playground/project'));
      // The edit may have mended it.
      if (shownBuild) faultBar.replaceChildren();
      shownBuild = buildId;
    } catch (error) {
      showProblem((error as Error).message);
    } finally {
      setTimeout(() => void look(), PAUSE_MS);
    }
  })();
}

/** For a call that has just ended. The stack tries any edit before it passes a call on. */
export async function explainCall(
  card: HTMLElement,
  { result, latencyMs }: Pick<Call, 'result'> & { latencyMs: number },
): Promise<void> {
  const since = Date.now() - latencyMs;
  const health = await readHealth().catch(() => undefined);
  const crash = faults.findLast(({ isCrash, time }) => isCrash && Date.parse(time) >= since);
  if (crash && result.status !== 'Success')
    card.append(make('pre', 'stack', `${crash.functionName} crashed. ${crash.stack}`));
  if (!health?.buildError) return;
  card.querySelector('.badge')?.classList.add('outdated');
  const warning = make('p', 'old-build', 'This ran the last good build, and not your edit.');
  card.firstElementChild?.after(warning);
}

/** The trace of the fault whose reference an error names. It may reach the log after the call ends. */
export function showStack(errorMessage: string): HTMLElement {
  const place = make('pre', 'stack');
  place.dataset.error = errorMessage;
  fillStack(place);
  return place;
}

function fillStack(place: HTMLElement): void {
  const fault = faults.find(
    ({ reference }) => reference && place.dataset.error?.includes(reference),
  );
  place.textContent = fault?.stack ?? '';
  place.hidden = !fault;
}

async function readHealth(): Promise<Health> {
  const health = await fetchJson<Health>('/playground/health');
  faults = health.faults;
  showProblem(health.buildError && BROKEN, health.buildError);
  document.querySelectorAll<HTMLElement>('.stack[hidden]').forEach(fillStack);
  const latest = faults.at(-1);
  if (latest && latest.time > lastSeen) showFault(latest);
  return health;
}

function showProblem(title = '', detail = ''): void {
  // Drawing the same again would lose a selection, and be read out again.
  if (problem.textContent === title + detail) return;
  const words = make('div', '', make('strong', '', title), make('pre', '', detail));
  problem.replaceChildren(...(title ? [words] : []));
}

/** Not every exception belongs to a call that the page can see. */
function showFault({ functionName, message, stack, time }: Fault): void {
  lastSeen = time;
  const summary = make('summary', '', `${message} in ${functionName}. ${stack.split('\n')[0]}`);
  faultBar.replaceChildren(
    make('details', '', summary, make('pre', '', stack)),
    button('Dismiss', () => faultBar.replaceChildren()),
  );
}

async function fetchJson<Answer>(path: string): Promise<Answer> {
  const response = await fetch(path).catch((cause: unknown) => {
    throw new Error('The local stack does not answer. Is it running?', { cause });
  });
  const answer = (await response.json()) as Answer & { detail?: string };
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
