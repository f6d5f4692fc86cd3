// Gemini sees its tools as members of a namespace, and sometimes calls them so.
const NAMESPACE = /^(?:default_api|api|functions?|tools?)[.:/]+/i;

/** The one tool that a name can mean, apart from a namespace, letter case and word separators. */
export function resolveToolName(written: string, toolNames: string[]): string | undefined {
  if (toolNames.includes(written)) return written;
  const wanted = fold(written.trim().replace(NAMESPACE, ''));
  const matches = toolNames.filter((name) => fold(name) === wanted);
  return matches.length === 1 ? matches[0] : undefined;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}
