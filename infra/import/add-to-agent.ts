import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../common/read-text.js';
import { AGENT, findProjectModule } from '../project/project.js';

const NEW_AGENT = `import { defineAgent } from 'surehand/agent';

export default defineAgent({
  instructions: 'Be brief, and write plain text.',
  tools: [],
});
`;

/** Lists the toolset in the agent if the user asked for that and it is plain where. Gives what is left to say. */
export function addToAgent(root: string, name: string, isWanted: boolean): string[] {
  const file = findProjectModule(root, AGENT);
  const source = file ? readText(file) : NEW_AGENT;
  if (source.includes(`./${name}/toolset`)) return [];
  const local = `${name.replace(/-+(.?)/g, (_, letter: string) => letter.toUpperCase())}Tools`;
  const line = `import ${local} from './${name}/toolset.js';`;
  const list = /(?<=^[^/\n]*\btools:\s*\[)/gm;
  const imports = [...source.matchAll(/^import\b[^;'"]*['"].*\n/gm)];
  const end = imports.map(({ index, 0: text }) => index + text.length).at(-1);
  if (!isWanted || !end || source.match(list)?.length !== 1 || source.includes(local))
    return [`In functions/agent.ts, write ${line} and list ${local} in tools.`];

  const rest = source.slice(end).replace(list, `${local}, `).replace(`${local}, ]`, `${local}]`);
  mkdirSync(join(root, 'functions'), { recursive: true });
  writeFileSync(
    file ?? join(root, 'functions', 'agent.ts'),
    `${source.slice(0, end)}${line}\n${rest}`,
  );
  return ['The agent has it now. Run npm start, and then npx surehand chat --roles staff.'];
}
