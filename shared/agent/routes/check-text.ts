import { LONGEST_MESSAGE } from '../../api/requests.js';
import { HttpProblem } from '../../http/problem.js';

export function checkText(text: string): string {
  if ([...text].length > LONGEST_MESSAGE) {
    throw new HttpProblem(413, 'message_too_long', 'A message may have 100,000 characters.');
  }
  // The round trip replaces half of a surrogate pair, which is not valid in a request to Gemini.
  return Buffer.from(text).toString();
}
