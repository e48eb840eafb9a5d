//! What `page/worker.js` lends the engine.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Some lines to show beside the results.
    pub fn say(message: &str);

    /// So much of the table or claim of this name is `done`, from 0 to 1.
    pub fn progress(name: &str, done: f64);

    /// The module is about to trap, and not for want of memory.
    pub fn panicked(message: &str);
}
