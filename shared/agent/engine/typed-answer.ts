// Anything beyond these words may be a condition or a change, which an approval would ignore.
const YES =
  /^yes( (yes|please|thanks|thank you|ok|okay|sure|go ahead|go on|do it|do that|proceed|continue|confirm|confirmed|i confirm|approve|approved|i approve|correct|that's (right|correct|fine)|that is (right|correct|fine)|sounds good))*$/;
const NO = /^no( (no|thanks|thank you))*$/;

/** How a message reads as the answer to a summary. `qualified` is a yes with more to say. */
export function readTypedAnswer(text: string): 'yes' | 'no' | 'qualified' | undefined {
  const words = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s,.!;–—-]+/g, ' ')
    .trim();
  if (YES.test(words)) return 'yes';
  if (NO.test(words)) return 'no';
  return /^yes\b/.test(words) ? 'qualified' : undefined;
}
