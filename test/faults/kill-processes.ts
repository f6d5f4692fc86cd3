import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from './journal.js';

type Running = { name: string; pid: number };

/** Starts any that is not running. One that cannot start has no pid, and is left out. */
export async function findProcesses(stackUrl: string, names: string[]) {
  const status = await (await fetch(`${stackUrl}/status`)).json();
  const { functions } = status as { functions: Running[] };
  return functions.filter(({ name, pid }) => pid && names.includes(name));
}

/** Sends SIGKILL at once, and resolves when they are gone. */
export async function killProcesses(victims: Running[], journal: Journal) {
  for (const { name, pid } of victims) {
    process.kill(pid, 'SIGKILL');
    journal.count(`kills: ${name}`);
  }
  while (victims.some(({ pid }) => isAlive(pid))) await sleep(5);
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
