// Each function reads a released format, so the texts and shapes here must never follow the code's.
import type { Migration } from '../../store/collection/migrate.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { envelopeSchema } from '../../toolbox/read-response.js';

const CARD_NOTICE = 'That card number is not valid. Please check it for a mistyped digit.';

interface Session1 {
  confirmation: { unsent?: boolean } | null;
}

interface Session2 {
  lastUsedAt: Date;
  confirmation: { byDelivery?: boolean; askedAt?: Date; charge?: unknown } | null;
}

interface Entry1 {
  kind: string;
  text?: string;
  mistypedCard?: boolean;
  result?: unknown;
}

export const sessionMigrations: Record<number, Migration> = {
  1(session: Session1) {
    if (!session.confirmation) return session;
    const { unsent, ...confirmation } = session.confirmation;
    return { ...session, confirmation: { ...confirmation, answerableByText: !unsent } };
  },
  2(session: Session2) {
    if (!session.confirmation) return session;
    const {
      byDelivery,
      askedAt = session.lastUsedAt,
      charge,
      ...confirmation
    } = session.confirmation;
    return {
      ...session,
      confirmation: { ...confirmation, ...(!byDelivery && { sentAt: askedAt }) },
    };
  },
};

export const actionMigrations: Record<number, Migration> = {
  1: ({ status, sentAt, createdAt, endsAt, expiresAt, ...rest }: Record<string, unknown>) => ({
    ...rest,
    openCall: { status, sentAt, createdAt, endsAt },
  }),
};

export const entryMigrations: Record<number, Migration> = {
  1: (document: { entry: string }) => ({
    ...document,
    entry: JSON.stringify(raiseEntry1(JSON.parse(document.entry) as Entry1)),
  }),
};

function raiseEntry1({ mistypedCard, ...entry }: Entry1): object {
  switch (entry.kind) {
    case 'user':
      return { ...entry, notice: mistypedCard ? CARD_NOTICE : undefined };
    case 'step':
    case 'answer':
      return { ...entry, startsUnlogged: true };
    case 'result': {
      // Format 1 stored results of any depth, and a deep one failed every later turn.
      const result = cutResult(envelopeSchema.parse(entry.result));
      const declined = result.status === 'Error' && result.error.code === 'declined';
      return { ...entry, result, notRun: declined ? 'declined' : undefined };
    }
    case 'reply': {
      const preface = `${CARD_NOTICE}\n\n`;
      return entry.text?.startsWith(preface)
        ? { ...entry, text: entry.text.slice(preface.length) }
        : entry;
    }
    default:
      return entry;
  }
}
