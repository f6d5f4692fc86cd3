/** A record type's spellings. For `GroupType`: `group type`, `group_type`, `groupTypeIdKey`. */
export function spellType(type: string): { noun: string; prefix: string; parameter: string } {
  if (!/^[A-Z][A-Za-z0-9]{0,39}$/.test(type)) {
    throw new Error(`A record type is named like "GroupType", not ${JSON.stringify(type)}.`);
  }
  const noun = type.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  const camelCase = noun.replace(/ (.)/g, (_space, letter: string) => letter.toUpperCase());
  return { noun, prefix: noun.replaceAll(' ', '_'), parameter: `${camelCase}IdKey` };
}
