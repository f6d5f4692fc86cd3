import type { Part } from '@google/genai';
import { HEADING } from '../../shared/agent/model/context-note.js';

const pageHeading = '[The page that the user is looking at, as data]\n';
const fileHeading = /^\[File (<FILE_\d+>), named "/;

export interface Parts {
  /** The user's own words, or an event's. */
  text: string;
  /** Their labels. */
  files: string[];
  notes: string[];
  /** As JSON, if it has changed. */
  page?: string;
}

/** Sets a message apart from what the agent puts beside it, in which no word is a request. */
export function readParts(parts: Part[]): Parts {
  const read: Parts = { text: '', files: [], notes: [] };
  for (const text of parts.flatMap((part) => part.text ?? [])) {
    const file = fileHeading.exec(text)?.[1];
    if (file) read.files.push(file);
    else if (text.startsWith(HEADING)) read.notes.push(text);
    else if (text.startsWith(pageHeading)) read.page = text.slice(pageHeading.length);
    else read.text += (read.text && '\n') + text;
  }
  return read;
}
