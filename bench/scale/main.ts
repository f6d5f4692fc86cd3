// Times each interface at a usual size and at ten times that. It reads Linux's /proc.
import { cpus } from 'node:os';
import { launchBrowser } from '../../test/playground/browser.js';
import { Sheet } from './sheet.js';
import { startShop } from './shop.js';
import { timeAgUi, timeInputs, timeSessions, timeStaff } from './time-api.js';
import { timeCommands, timeSessionCommands } from './time-commands.js';
import { timePages } from './time-pages.js';

const SCALES = [1, 10] as const;

async function timeData(sheet: Sheet): Promise<void> {
  const [shop, browser] = await Promise.all([startShop(), launchBrowser()]);
  const time = sheet.watch(shop.agentPid);
  try {
    for (const scale of SCALES) {
      await shop.fill(scale);
      for (const part of [timeStaff, timeSessions, timeInputs, timeAgUi, timePages])
        await part(shop, scale, time, browser);
      await timeSessionCommands(shop, sheet);
    }
  } finally {
    await Promise.all([shop.stop(), browser.close()]);
  }
}

async function timeTools(sheet: Sheet): Promise<void> {
  for (const scale of SCALES) await timeCommands(scale, sheet);
}

const PARTS = { data: timeData, tools: timeTools };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => name in PARTS))
  throw new Error('Usage: npm run bench:scale -- [data] [tools]');

process.env.METADATA_SERVER_DETECTION = 'none';
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`);
for (const name of wanted) {
  const sheet = new Sheet();
  await PARTS[name as keyof typeof PARTS](sheet);
  if (!sheet.print(`Ten times the ${name}`)) process.exitCode = 1;
}
