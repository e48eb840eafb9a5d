// One line of work: its progress, its Stop button, its errors and its notes.

import { html } from "../src/output/report/page/dom.js";
import { Engine } from "./engine.js";
import { sayBeside } from "./fields.js";
import { alertOf, paragraphs, withCode, withoutFlags } from "./messages.js";

/**
 * @typedef {object} Controls What a tool has for its visitor to work with.
 * @property {string} action The label of the button that asks for the work.
 * @property {(field: string) => string | undefined} keyOf The key in the address of a field that the engine names.
 * @property {boolean} [hasSettings] Whether it has fields for the method and the samples.
 */

/** Milliseconds that work may take if nobody has asked for it, as when a link is opened. */
const UNASKED_LIMIT = 3000;
/** Seconds, as the planner reckons them for the program, of work that is started without being asked for. */
const QUICK = 0.5;
/** Quick work shows no bar, which would only flicker. */
const QUIET_TIME = 150;

/**
 * @param {number} seconds
 * @returns {string}
 */
function roughTime(seconds) {
  if (seconds < 3) return "a few seconds";
  if (seconds < 100) return `${Math.round(seconds)} seconds or more`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} minutes or more` : "hours";
}

export class Activity {
  #engine;
  #controls;
  /** Takes back the message that stands beside a field. */
  #unsay = () => {};
  #words = html("span", { role: "status" });
  #bar = html("progress", { "aria-label": "Progress" });
  #stop = html("button", { type: "button", class: "quiet" }, ["Stop"]);
  #turn = 0;
  status = html("div", { class: "status" }, [this.#stop, this.#bar, this.#words]);
  messages = html("div", { class: "messages" });

  /**
   * @param {WebAssembly.Module} module
   * @param {Controls} controls
   */
  constructor(module, controls) {
    this.#engine = new Engine(module);
    this.#controls = controls;
    this.#stop.addEventListener("click", () => this.#engine.stop());
    this.#showBusy(false);
  }

  /** @param {boolean} isBusy */
  #showBusy(isBusy) {
    this.#bar.hidden = this.#stop.hidden = !isBusy;
  }

  /** @param {string} why the work is not started */
  #wait(why) {
    this.#words.textContent = `${why} Press ${this.#controls.action} to start it.`;
  }

  /** Ends the work in hand, whose question has changed. */
  drop() {
    this.#turn++;
    this.#engine.stop();
    this.#showBusy(false);
    this.#words.textContent = "";
    this.messages.replaceChildren();
    this.#unsay();
  }

  /**
   * @param {string} field as the engine names it
   * @param {HTMLElement} message It goes beside that field, or else with the others.
   */
  tell(field, message) {
    const unsay = sayBeside(this.#controls.keyOf(field) ?? "", message);
    if (unsay) this.#unsay = unsay;
    else this.messages.prepend(message);
  }

  /** @param {HTMLElement} results They no longer answer the question on the screen. */
  outdate(results) {
    this.drop();
    markStale(results, true);
  }

  /**
   * Plans work that nobody has asked for. If it is long, the visitor is told how to start it.
   * @param {import("./engine.js").Work} work
   * @returns {Promise<{ isQuick: boolean, failure?: import("./engine.js").Failure }>}
   */
  async plan(work) {
    const { value: seconds, failure } = await this.perform({ kind: "plan", work }, false);
    if (seconds > QUICK) this.#wait(`This may take ${roughTime(seconds)}.`);
    return { isQuick: seconds <= QUICK, failure };
  }

  /**
   * @param {import("./engine.js").Request} request
   * @param {boolean} isAsked
   * @returns {Promise<import("./engine.js").Reply>}
   */
  async perform(request, isAsked) {
    this.drop();
    const [turn, started] = [this.#turn, performance.now()];
    let isTooLong = false;
    const later = (/** @type {number} */ time, /** @type {() => void} */ work) => setTimeout(() => turn === this.#turn && work(), time);
    const timers = [later(QUIET_TIME, () => this.#showBusy(true))];
    const giveUp = () => {
      isTooLong = true;
      this.#engine.stop();
    };
    if (!isAsked) timers.push(later(UNASKED_LIMIT, giveUp));
    this.#bar.removeAttribute("value");

    const reply = await this.#engine.ask(request, ({ label, done }) => {
      this.#bar.value = Math.min(done, 1);
      if (this.#words.textContent !== `Computing ${label}…`) this.#words.textContent = `Computing ${label}…`;
    });
    timers.forEach(clearTimeout);
    if (turn !== this.#turn) return { notes: [], isStopped: true };

    this.#showBusy(false);
    const seconds = ((performance.now() - started) / 1000).toFixed(2);
    this.#words.textContent = reply.isStopped ? "Stopped." : reply.failure ? "" : `Done in ${seconds} s.`;
    if (isTooLong) this.#wait("This takes more than a moment.");
    const hasSettings = this.#controls.hasSettings ?? false;
    this.messages.replaceChildren(...reply.notes.flatMap((note) => paragraphs(withoutFlags(note, hasSettings))));
    if (reply.failure) this.tell(reply.failure.field ?? "", alertOf(reply.failure, hasSettings));
    return reply;
  }
}

/**
 * @param {string} markup from the engine, which escapes all text
 * @returns {HTMLElement}
 */
export function fromEngine(markup) {
  const element = html("div");
  element.innerHTML = markup;
  for (const note of element.querySelectorAll(".claim small")) note.replaceChildren(...withCode(withoutFlags(note.textContent, true)));
  return element;
}

/**
 * @param {HTMLElement} results of one table, as the engine gives them
 * @returns {import("../src/output/report/page/model.js").Table}
 */
export function dataOf(results) {
  return JSON.parse(results.querySelector(".table script")?.textContent ?? "");
}

/**
 * Results that are not those of what the page now asks must not pass for them.
 * @param {HTMLElement} results
 * @param {boolean} isStale
 */
export function markStale(results, isStale) {
  results.classList.toggle("stale", isStale);
  results.setAttribute("aria-busy", String(isStale));
}
