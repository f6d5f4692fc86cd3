/** Cloud Run sets `K_SERVICE`. So does Firebase's emulator, which also says that it is one. */
export function isLocal(): boolean {
  const { K_SERVICE, FUNCTIONS_EMULATOR, NODE_ENV } = process.env;
  return NODE_ENV !== 'production' && (!K_SERVICE || Boolean(FUNCTIONS_EMULATOR));
}
