export const DEFAULT_MODEL = 'gemini-3.8-flash';

export function chooseModel(configured: string | undefined): string {
  return process.env.GEMINI_MODEL || configured || DEFAULT_MODEL;
}
