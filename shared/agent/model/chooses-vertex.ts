export function choosesVertex(environment: NodeJS.ProcessEnv): boolean {
  const flag = environment.GOOGLE_GENAI_USE_ENTERPRISE ?? environment.GOOGLE_GENAI_USE_VERTEXAI;
  return flag?.trim().toLowerCase() === 'true';
}
