import type { Identity } from '../../auth/identity.js';
import type { Manifests } from '../../tool/protocol/manifest.js';
import type { AgentPhrases } from '../phrases/english.js';
import type { Scope } from '../schedule/job.js';
import type { Settings } from '../settings.js';
import type { KeptFile, SummaryDocument } from '../storage/documents.js';
import type { Cards } from './cards.js';
import type { History } from './history.js';
import type { Memory } from './memory.js';
import type { SessionWriter } from './session-writer.js';
import type { TurnFeed } from './turn-feed.js';

/** One request's hold on a session. */
export interface Hold {
  settings: Settings;
  writer: SessionWriter;
  cards: Cards;
  memory: Memory;
  /** All that the user has uploaded. */
  files: KeptFile[];
  actor: Identity;
  /** In the actor's language. */
  phrases: AgentPhrases;
}

/** A turn while it runs. */
export interface OpenTurn extends Hold, Scope {
  history: History;
  feed: TurnFeed;
  /** Of what has left the window. */
  summary?: SummaryDocument;
  /** As base64. Nothing, if it is gone. */
  readFile: (key: string) => Promise<string | undefined>;
  /** Of the tools that the actor may use. */
  manifests: Manifests;
  /** How often a tool has turned out to have other rules. */
  manifestChanges: number;
  /** What lies before this place in the log was written by an earlier request. */
  resumedAt: number;
}
