import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

// Linux reports CPU time in hundredths of a second on every architecture that Node supports.
const TICKS_PER_SECOND = 100;

/** The cores that this process may use. */
export function listCores(): number[] {
  const [, list] = /Cpus_allowed_list:\s+(\S+)/.exec(readFileSync('/proc/self/status', 'utf8'))!;
  return list!.split(',').flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number) as [number, number?];
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}

/** Moves every thread of these processes. What they start afterwards inherits the cores. */
export function pin(pids: number[], cores: number[]): void {
  for (const pid of pids) {
    execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', cores.join(), String(pid)]);
  }
}

export function listChildren(pid: number): number[] {
  const listed = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
  return listed.split(' ').filter(Boolean).map(Number);
}

/** User and system time, over all of a process's threads, or of its children that have ended. */
export function readCpuSeconds(pid: number, whose: 'own' | 'children' = 'own'): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
  const [user, system] = fields.slice(whose === 'own' ? 11 : 13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** Finer than `readCpuSeconds`, but only of the threads that still run. */
export function readCpuMs(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
  );
  return nanoseconds.reduce((sum, one) => sum + one) / 1e6;
}
