import { readFileSync } from 'node:fs';

/** Aborts when the process is asked to stop. Repeats are ignored, since npm forwards a second. */
export function watchForStop(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);

  // npm runs scripts in a shell that passes no signal on, so all that shows is a lost ancestor.
  if (process.env.npm_lifecycle_event) {
    const ancestors = describeAncestors();
    setInterval(() => {
      if (describeAncestors() !== ancestors) stop();
    }, 200).unref();
  }
  return controller.signal;
}

/** A background job that reads the terminal is suspended, and would stop serving. */
export function isInBackground(): boolean {
  const own = readProcess(process.pid);
  return own !== undefined && own.group !== own.foregroundGroup;
}

function describeAncestors(): string {
  const parent = readProcess(process.ppid);
  return `${process.ppid} ${parent?.name.endsWith('sh') ? parent.parent : ''}`;
}

/** Only Linux answers. */
function readProcess(
  pid: number,
):
  (Partial<Record<'parent' | 'group' | 'foregroundGroup', string>> & { name: string }) | undefined {
  try {
    const [, name = '', fields = ''] =
      /\((.*)\) (.*)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    const [, parent, group, , , foregroundGroup] = fields.split(' ');
    return { name, parent, group, foregroundGroup };
  } catch {
    return undefined;
  }
}
