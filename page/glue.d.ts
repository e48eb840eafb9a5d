// What wasm-bindgen writes for `bindings/wasm`. `scripts/build-page` gives it this name.

declare module "dealodds-wasm" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function answer(request: string): string;
}

declare module "*.toml" {
  const text: string;
  export default text;
}
