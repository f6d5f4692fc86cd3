// Models sometimes write, as plain text, what was meant for the machinery: their reasoning, or a call.

const THOUGHT =
  /^\s*(?:<(think|thinking|thought)>[^]*?(?:<\/\1>|$)|(?:THOUGHT|THINKING|Thought|thought)(?::|\n)[^]*?(?:\n\s*\n|$))\s*/;
const THOUGHT_OPENERS = ['<think>', '<thinking>', '<thought>', 'thought:', 'thinking:'];

const CALL_MARKERS =
  /(?:```\w*\s*)?(?:print\()?default_api[.:]\w|```tool_(?:code|call)|^tool_code$|<(?:tool|function)_(?:call|code)>/m;
const CALL_AT_LINE_START =
  /^[ \t]*(?:```\w*\s*|`)?(?:print\(|call:\s*)?([\w.-]+)(?:\(\s*(?:\w+\s*[=:]|[{)])|\{)/gm;
const CALL_AS_JSON =
  /(?:```\w*\s*)?[[{][^]{0,200}?"(?:name|tool|tool_name|function|call)":\s*"([\w.:-]+)"/g;
const JSON_ARGUMENTS = /"(?:args|arguments|parameters|input)":/;

// What a printed call can begin with. A stream holds back from there until the answer is whole.
const HOLD_FROM =
  /^[ \t]*(?:[`{]|\[\s*\{|call:|tool_code|[\w.-]+[({])|(?:print\()?default_api|<(?:tool|function)_|\{\s*"/m;
const INLINE_OPENERS = ['print(default_api', 'default_api', '<tool_', '<function_', '{"'];

export interface Screened {
  /** What the user may see. */
  text: string;
  printedCall: boolean;
}

/** Judges the whole text of an answer. `isTool` says whether a name means one of the tools. */
export function screenText(written: string, isTool: (name: string) => boolean): Screened {
  const text = written.replace(THOUGHT, '');
  const named = [
    ...text.matchAll(CALL_AT_LINE_START),
    ...(JSON_ARGUMENTS.test(text) ? text.matchAll(CALL_AS_JSON) : []),
  ].filter(([, name = '']) => isTool(name));
  const starts = [CALL_MARKERS.exec(text), ...named].flatMap((match) => match?.index ?? []);
  return { text: text.slice(0, Math.min(...starts)), printedCall: starts.length > 0 };
}

/** The start of an unfinished answer that is sure to pass the screen. It only ever grows. */
export function screenSoFar(written: string, toolNames: string[]): string {
  const start = written.trimStart().toLowerCase();
  if (THOUGHT_OPENERS.some((opener) => opener.startsWith(start))) return '';
  const text = written.replace(THOUGHT, '');
  const held = HOLD_FROM.exec(text)?.index;
  if (held !== undefined) return text.slice(0, held);

  const line = text.slice(text.lastIndexOf('\n') + 1).trimStart();
  const lineOpeners = [...toolNames, 'print', 'call', 'tool_code', '['];
  const word = /\S*$/.exec(line.slice(-20))?.[0] ?? '';
  const undecided = lineOpeners.some((opener) => opener.startsWith(line))
    ? line
    : INLINE_OPENERS.some((opener) => opener.startsWith(word))
      ? word
      : '';
  return text.slice(0, text.length - undecided.length);
}
