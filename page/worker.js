// Runs the engine, so that the page stays free. `bindings/wasm/src/host.rs` says what `host` is for.

import { answer, initSync } from "dealodds-wasm";

/** Milliseconds between two reports of progress. */
const REPORT_INTERVAL = 100;

/** @type {string[]} */
let notes = [];
let reported = 0;
let panic = "";

Object.assign(globalThis, {
  host: {
    say(/** @type {string} */ message) {
      // Several claims may read one file, and once is enough to hear of it.
      if (!(message.startsWith("warning") && notes.includes(message))) notes.push(message);
    },
    progress(/** @type {string} */ label, /** @type {number} */ done) {
      if (performance.now() - reported < REPORT_INTERVAL) return;
      reported = performance.now();
      postMessage({ progress: { label, done } });
    },
    panicked: (/** @type {string} */ message) => (panic = message),
  },
});

/**
 * A module that cannot get memory traps without a panic.
 * @param {unknown} error
 * @returns {import("./engine.js").Failure}
 */
function failureOf(error) {
  const advice = "your text is as you left it. Try a smaller question, or the dealodds program, which has the whole machine";
  if (/stack|recursion/i.test(String(error))) return { message: "the question nests too deeply for this browser", advice };
  const isOfMemory = panic ? /alloc|capacity overflow/i.test(panic) : /unreachable|memory|invalid string length/i.test(String(error));
  if (isOfMemory) return { message: "the browser ran out of memory", advice };
  return { message: `the engine failed, which is a fault of dealodds: ${panic || error}` };
}

addEventListener("message", (/** @type {MessageEvent<{ module: WebAssembly.Module, request: string }>} */ { data }) => {
  notes = [];
  try {
    initSync({ module: data.module });
    postMessage({ ...JSON.parse(answer(data.request)), notes });
  } catch (error) {
    postMessage({ failure: failureOf(error), notes, isSpent: true });
  }
});
