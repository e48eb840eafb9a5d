// The modules that `build/site.js` supplies.

// What wasm-bindgen writes for `bindings/wasm`.
declare module "dealodds-wasm" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function answer(request: string): string;
}

// The names of the site's other files, which change with their contents.
declare module "dealodds-files" {
  export const WASM_FILE: string;
  export const WORKER_FILE: string;
}

declare module "*.toml" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
