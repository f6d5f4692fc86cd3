import { HttpProblem } from '../../../http/problem.js';
import { keepFile, requireFewFiles, type JudgedFile } from '../../sessions/files.js';
import type { Storage } from '../../sessions/storage.js';
import type { Settings } from '../../settings.js';
import { describeFile } from '../file-routes.js';
import type { UserMessage } from './run-input.js';
import type { Sorted } from './sort-messages.js';

/** A fault is only noted, since a message that turns out to be history must not stop the run. */
export async function judgeAttached(settings: Settings, messages: UserMessage[]): Promise<void> {
  for (const message of messages.filter(({ attached }) => attached.length > 0)) {
    message.files = await catchRefusal(() => {
      requireFewFiles(settings, message.attached.length);
      return Promise.all(
        message.attached.map(({ name, base64 }) =>
          describeFile(settings, name, Buffer.from(base64, 'base64')),
        ),
      );
    });
  }
}

/** Keeps the files of a run's new messages, or gives the reason why one cannot be taken. */
export function keepAttached(
  storage: Storage,
  settings: Settings,
  sorted: Sorted,
): Promise<HttpProblem | undefined> {
  return catchRefusal(async () => {
    const judged = sorted.new.flatMap(({ files = [] }): JudgedFile[] => {
      if (files instanceof HttpProblem) throw files;
      return files;
    });
    if (judged.length > 0) requireFewFiles(settings, judged.length);
    for (const file of judged) await keepFile(storage, settings, sorted.session, file);
    return undefined;
  });
}

async function catchRefusal<Value>(work: () => Promise<Value>): Promise<Value | HttpProblem> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HttpProblem && error.status < 500) return error;
    throw error;
  }
}
