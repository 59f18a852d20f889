/** Set by proxy.ts on every request. */
export const NONCE_HEADER = 'x-studio-nonce'
export const PATH_HEADER = 'x-studio-path'
