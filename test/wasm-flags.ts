/** A test's embedded database lives for seconds, and optimising its code would cost more than it saves. */
export const UNOPTIMISED_WASM = ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up']
