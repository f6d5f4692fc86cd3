import { readFileSync } from 'node:fs';
import { median, printTable } from '../statistics.js';

/** 1 for the usual size, and 10. */
export type Scale = 1 | 10;

/** Whether the job itself is ten times as large at ten times the size. */
type Growth = 'level' | 'grows';

const MOST_OVER_NEED = 2;
const ROUNDS = 5;

/** Collects each job's time at both sizes, and says which grew over twice as fast as it must. */
export class Sheet {
  readonly #rows = new Map<string, { growth: Growth; ms: number[]; peaks: number[] }>();

  note(name: string, growth: Growth, ms: number, peakMiB: number): void {
    const row = this.#rows.get(name) ?? { growth, ms: [], peaks: [] };
    row.ms.push(ms);
    row.peaks.push(peakMiB);
    this.#rows.set(name, row);
  }

  /** Gives a function that times jobs, and notes the peak memory of the process `pid` so far. */
  watch(pid: number) {
    return async <Ready>(
      name: string,
      growth: Growth,
      job: (ready: Ready) => Promise<unknown>,
      { prepare, rounds = ROUNDS }: { prepare?: () => Promise<Ready>; rounds?: number } = {},
    ): Promise<void> => {
      const times: number[] = [];
      while (times.length < rounds) {
        const ready = (await prepare?.()) as Ready;
        const started = performance.now();
        await job(ready);
        times.push(performance.now() - started);
      }
      this.note(name, growth, median(times), readPeakMiB(pid));
    };
  }

  /** Gives whether every job is within its target. */
  print(title: string): boolean {
    const rows = [...this.#rows].map(([name, { growth, ms, peaks }]) => {
      const [ratio, need] = [ms[1]! / ms[0]!, growth === 'level' ? 1 : 10];
      const figures = [...ms, ...peaks].map((figure) => figure.toFixed(0));
      const verdict = ratio > MOST_OVER_NEED * need ? 'MISSED' : '';
      return [name, ...figures, ratio.toFixed(1), String(need), verdict];
    });
    const head = ['', 'ms', 'ms at 10×', 'peak MiB', 'at 10×', 'growth', 'of the job', ''];
    printTable(title, [head, ...rows]);
    return rows.every((row) => !row.at(-1));
  }
}

export type Time = ReturnType<Sheet['watch']>;

export function readPeakMiB(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
