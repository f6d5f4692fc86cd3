/** The variable from which a built agent reads a tool's URL: `SUREHAND_URL_GET_GROUP`. */
export function toolUrlVariable(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').split(/[-_]+/);
  return `SUREHAND_URL_${words.filter(Boolean).join('_').toUpperCase()}`;
}
