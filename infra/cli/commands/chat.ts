import { z } from 'zod';
import { readLocale } from '../../../shared/values/locale.js';
import { connectChat } from '../../chat/connect-chat.js';
import { runChat } from '../../chat/run-chat.js';
import { Terminal } from '../../chat/terminal.js';
import { defineCommand } from '../command.js';

const headerText = z.string().regex(/^[\x20-\x7e]+$/, 'must be printable ASCII');
const splitRoles = (list: string): string[] => list.split(',').flatMap((role) => role.trim() || []);

export default defineCommand({
  options: {
    url: {
      positional: true,
      value: 'URL',
      help: "The agent's address.",
      default: 'http://127.0.0.1:8080/agent',
      check: z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' }),
    },
    user: {
      value: 'ID',
      help: 'The user to speak as.',
      default: 'demo',
      check: z.string().min(1, 'must not be empty'),
    },
    roles: {
      value: 'A,B',
      help: "The user's roles.",
      check: z.string().transform(splitRoles).optional(),
    },
    locale: {
      value: 'TAG',
      help: "The user's language, such as es-MX.",
      check: headerText.refine(readLocale, 'must be a language tag, such as es-MX').optional(),
    },
    token: { value: 'TOKEN', help: 'A bearer token to send.', check: headerText.optional() },
    session: { value: 'ID', help: 'A session to continue.', check: z.string().optional() },
  },
  async run({ url, user, roles, locale, token, session }) {
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    const terminal = new Terminal();
    terminal.open();
    try {
      await runChat(
        connectChat({ url, userId: user, roles, locale, timeZone, token }),
        terminal,
        session,
      );
    } finally {
      terminal.close();
    }
  },
});
