import { readdirSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { readLines } from '../read-lines.js';

const FOLDER = 'recorded-conversations';

export interface RecordedTool {
  name: string;
  description: string;
  parameters: z.ZodType;
  writes: boolean;
}

export interface RecordedCall {
  name: string;
  args: Record<string, unknown>;
  result?: unknown;
  error?: string;
}

export interface RecordedStep {
  model?: string;
  calls?: RecordedCall[];
}

export interface Recording {
  title: string;
  tools: RecordedTool[];
  /** Each message of the user, with what the model did until the next. */
  exchanges: { user: string; steps: RecordedStep[] }[];
}

interface Line {
  task: number;
  trial: number;
  steps: ({ user: string } | RecordedStep)[];
}

export function readRecordings(): Recording[] {
  return readdirSync(`${process.env.EXTERNAL_DATA}/${FOLDER}`)
    .flatMap((file) => /^(.+)-conversations\.jsonl$/.exec(file)?.[1] ?? [])
    .flatMap((domain) => {
      const tools = readTools(domain);
      return readLines<Line>(`${FOLDER}/${domain}-conversations.jsonl`).map((line) => ({
        title: `${domain} task ${line.task}, trial ${line.trial}`,
        tools,
        exchanges: splitExchanges(line),
      }));
    });
}

function readTools(domain: string): RecordedTool[] {
  const path = `${process.env.EXTERNAL_DATA}/${FOLDER}/${domain}-tools.json`;
  return JSON.parse(readFileSync(path, 'utf8')).map((tool) => ({
    ...tool,
    parameters: z.fromJSONSchema(tool.parameters),
  }));
}

function splitExchanges({ steps }: Line): Recording['exchanges'] {
  const exchanges: Recording['exchanges'] = [];
  for (const step of steps) {
    if ('user' in step) exchanges.push({ user: step.user, steps: [] });
    else exchanges.at(-1)!.steps.push(step);
  }
  return exchanges;
}
