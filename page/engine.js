// The engine, as the page sees it. `bindings/wasm` has the same types.

import { WASM_FILE, WORKER_FILE } from "dealodds-files";

import { wellFormed } from "./edits.js";

/**
 * @typedef {object} Work A scenario, and how to compute it.
 * @property {string} name
 * @property {string} text
 * @property {Record<string, string>} files
 * @property {[string, string][]} set
 * @property {Record<string, string>} settings Any of `method`, `samples`, `seed` and `rng`, as typed.
 * @property {string} [only] The one table that is wanted.
 */

/** @typedef {{ kind: "none" | "own" } | { kind: "pasted", table: string, text: string, keys: string }} Claims */

/**
 * @typedef {{ kind: "contents" } | { kind: "describe" | "plan" | "cards", work: Work } | { kind: "run", work: Work, claims: Claims }
 *   | { kind: "deals", work: Work, count: number } | { kind: "tables", html: string }
 *   | { kind: "equity" | "bid", form: Record<string, string> }} Request
 */

/**
 * @typedef {object} Failure Its texts are clauses, with code in backticks.
 * @property {string} message
 * @property {string[]} [notes]
 * @property {string | null} [advice]
 * @property {string | null} [field] The one at fault: `text` for a scenario's, `set.NAME`, `file.PATH`, or one of a form or of `settings`.
 * @property {string | null} [words] Those at fault.
 * @property {{ line: number, before: string, after: string, offset: number } | null} [place] Where they are in the field.
 */

/** @typedef {{ value?: any, failure?: Failure, notes: string[], isStopped?: boolean }} Reply */
/** @typedef {{ label: string, done: number }} Progress */
/** @typedef {{ folder: string, file: string, title: string | null, text: string }} Bundled Only a scenario has a title. */

/** @type {Claims} */
export const NO_CLAIMS = { kind: "none" };

/**
 * @param {Bundled[]} catalogue
 * @param {string} file
 * @returns {string | undefined}
 */
export function bundledText(catalogue, file) {
  return catalogue.find((own) => own.file === file)?.text;
}

/** @returns {Promise<WebAssembly.Module>} */
export async function loadModule() {
  const response = await fetch(WASM_FILE);
  if (!response.ok) throw new Error(`${WASM_FILE}: ${response.status}`);
  // Not every file host gives the media type that compiling a stream needs.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** It answers one request at a time: a new one stops the one before. */
export class Engine {
  #module;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reply: Reply) => void) | undefined} */
  #waiting;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * @param {Request} request
   * @param {(progress: Progress) => void} [follow]
   * @returns {Promise<Reply>}
   */
  ask(request, follow) {
    this.stop();
    const worker = (this.#worker ??= new Worker(WORKER_FILE));
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.progress) follow?.(data.progress);
      else this.#finish(data, data.isSpent);
    };
    worker.onerror = ({ message = "it could not be loaded" }) => {
      const advice = "reload the page, which may have a new version; your work is kept";
      this.#finish({ failure: { message: `the engine has stopped: ${message}`, advice }, notes: [] }, true);
    };
    const text = JSON.stringify(request, (_, value) => (typeof value === "string" ? wellFormed(value) : value));
    worker.postMessage({ module: this.#module, request: text });
    return new Promise((resolve) => (this.#waiting = resolve));
  }

  /** Nothing else reaches a worker that is computing. */
  stop() {
    if (this.#waiting) this.close();
  }

  /** Gives its memory back. */
  close() {
    this.#finish({ notes: [], isStopped: true }, true);
  }

  /**
   * @param {Reply} reply
   * @param {boolean} endsWorker
   */
  #finish(reply, endsWorker) {
    if (endsWorker) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    this.#waiting?.(reply);
    this.#waiting = undefined;
  }
}

/**
 * For a request that takes no time. Its worker ends with it.
 * @param {WebAssembly.Module} module
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
export async function askOnce(module, request) {
  const engine = new Engine(module);
  const reply = await engine.ask(request);
  engine.close();
  return reply;
}
