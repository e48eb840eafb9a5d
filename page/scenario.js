// Any scenario: its text and controls on one side, and its tables on the other.

import { address, revealTarget } from "../src/output/report/page/address.js";
import { html, remark } from "../src/output/report/page/dom.js";
import { showParts } from "../src/output/report/page/parts.js";
import { Activity, fromEngine, markStale } from "./activity.js";
import { Editor } from "./editor.js";
import { control, filledIn, followQuestion, named, valueOf } from "./fields.js";
import { claimsWanted, PasteBoxes } from "./pasting.js";
import { Source } from "./source.js";

/**
 * @typedef {object} Description
 * @property {string | null} title
 * @property {{ name: string, values: string[], count: number }[]} parameters
 * @property {string[]} files
 * @property {boolean} hasClaims
 */

/** Seconds, as the planner reckons them for the program, of tables that are computed without being asked for. */
const QUICK = 0.5;

/** @type {import("./fields.js").Field[]} */
const SETTINGS = [
  { key: "run.method", label: "method", options: [["", "as written"], ...named(["auto", "exact", "sample"])] },
  { key: "run.samples", label: "samples", hint: "as written" },
  { key: "run.seed", label: "seed", hint: "as written" },
  { key: "run.rng", label: "generator", options: [["", "as written"], ...named(["xoshiro", "chacha"])] },
];

/**
 * @param {Description["parameters"][number]} parameter
 * @returns {import("./fields.js").Field}
 */
function parameterField({ name, values, count }) {
  const field = { key: `set.${name}`, label: name };
  if (count === 1) return { ...field, hint: values[0] };
  if (count > values.length) return { ...field, hint: `all ${count}` };
  return { ...field, options: [["", `all ${count}`], ...values.map((value) => /** @type {[string, string]} */ ([value, value]))] };
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function roughTime(seconds) {
  if (seconds < 3) return "a few seconds";
  if (seconds < 100) return `${Math.round(seconds)} seconds or more`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} minutes or more` : "hours";
}

class Workbench {
  #source;
  #activity;
  #editor = new Editor({ edit: (text) => this.#source.edit(text), run: () => this.#ask() });
  #pasting = new PasteBoxes(() => this.#ask());
  #parameters = html("div", { class: "controls" });
  #files = html("div", { class: "controls" });
  #filesBox = html("details", { hidden: "" }, [html("summary", {}, ["Files that it names"]), this.#files]);
  #verify = html("button", { type: "button", class: "quiet", hidden: "" }, ["Check its published figures"]);
  #results = html("div", { class: "results" });
  #description = "";
  /** The work whose tables are on the page. */
  #shown = "";
  /** @type {() => void} */
  #ask;
  element;

  /** @param {import("./main.js").Loaded} loaded */
  constructor({ module, catalogue }) {
    this.#source = new Source(catalogue);
    this.#activity = new Activity(module, "Run");
    const run = html("button", { type: "button", title: "Ctrl+Enter" }, ["Run"]);
    run.addEventListener("click", () => this.#ask());
    this.#verify.addEventListener("click", () => {
      address.change({ check: "own", "check.table": undefined });
      this.#ask();
    });
    const sampling = html("details", {}, [html("summary", {}, ["Counting and sampling"]), html("div", { class: "controls" }, SETTINGS.map(control))]);
    sampling.open = SETTINGS.some(valueOf);

    this.element = html("section", {}, [
      html("div", { class: "controls" }, [this.#source.picker(), run, this.#verify, this.#activity.status]),
      html("div", { class: "workbench" }, [
        html("div", { class: "text" }, [this.#parameters, this.#editor.element, sampling, this.#filesBox]),
        html("div", { class: "answers" }, [this.#activity.messages, this.#results]),
      ]),
    ]);
    const question = () => [this.#inputs(), claimsWanted()];
    this.#ask = followQuestion(this.element, question, { outdate: () => this.#outdate(), update: (isAsked) => this.update(isAsked) });
  }

  #inputs() {
    return JSON.stringify([this.#source.name, this.#source.text, ...["set.", "file.", "run."].map(address.under)]);
  }

  #outdate() {
    this.#activity.drop();
    markStale(this.#results, this.#inputs() !== this.#shown);
    const claims = claimsWanted();
    if (claims.kind === "pasted") this.#pasting.tell(claims.table, []);
  }

  /** @param {boolean} isAsked */
  async update(isAsked) {
    const { name, text } = this.#source;
    this.#editor.show(text);
    const perform = async (/** @type {import("./engine.js").Request} */ request) => {
      const reply = await this.#activity.perform(request, isAsked);
      if (!reply.isStopped) this.#editor.mark(reply.failure);
      return reply.value;
    };

    /** @type {Description | undefined} */
    const description = await perform({ kind: "describe", work: { name, text, files: {}, set: [], settings: {} } });
    if (!description) return;
    this.#showControls(description);
    const filled = (/** @type {[string, string][]} */ pairs) => pairs.filter(([, value]) => value.trim() !== "");
    const work = {
      name,
      text,
      files: Object.fromEntries(filled(description.files.map((path) => [path, valueOf(this.#source.file(path))]))),
      set: filled(description.parameters.map((parameter) => [parameter.name, valueOf(parameterField(parameter)).trim()])),
      settings: filledIn(SETTINGS),
    };
    if (!isAsked) {
      const seconds = await perform({ kind: "plan", work });
      if (seconds === undefined) return;
      if (seconds > QUICK) return this.#activity.wait(`This may take ${roughTime(seconds)}.`);
    }

    const claims = claimsWanted();
    // The tables come first, so that a pasted one which cannot be read still has its box and its message.
    if (claims.kind === "pasted" && this.#inputs() !== this.#shown) {
      const tables = await perform({ kind: "run", work, claims: { kind: "none" } });
      if (tables === undefined) return;
      this.#showResults(tables);
    }
    const markup = await perform({ kind: "run", work, claims });
    if (markup !== undefined) this.#showResults(markup);
    if (claims.kind === "pasted") this.#showVerdicts(claims.table, markup !== undefined);
  }

  /** @param {Description} description */
  #showControls({ title, ...description }) {
    document.title = title ? `${title} · dealodds` : "dealodds: card probabilities";
    if (JSON.stringify(description) === this.#description) return;
    this.#description = JSON.stringify(description);
    const files = description.files.map((path) => this.#source.file(path));
    this.#parameters.replaceChildren(...description.parameters.map(parameterField).map(control));
    this.#files.replaceChildren(...files.map(control));
    this.#filesBox.hidden = files.length === 0;
    this.#filesBox.open = files.some((file) => valueOf(file) === "");
    this.#verify.hidden = !description.hasClaims;
  }

  /** @param {string} markup */
  #showResults(markup) {
    const [results, focused, isFirst] = [fromEngine(markup), document.activeElement, this.#shown === ""];
    if (markup === "") results.append(remark("There is nothing to show yet: add a [[table]]."));
    this.#pasting.addTo(results);
    // The verdicts were asked for, so they come before the tables.
    results.prepend(...results.querySelectorAll(".verdicts"));
    this.#results.replaceChildren(results);
    showParts(results, "view");
    this.#shown = this.#inputs();
    markStale(this.#results, false);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    if (isFirst) revealTarget();
  }

  /**
   * @param {string} table
   * @param {boolean} isJudged
   */
  #showVerdicts(table, isJudged) {
    const verdicts = isJudged ? [...this.#results.querySelectorAll(".verdicts")] : [];
    for (const list of verdicts) list.setAttribute("open", "");
    const messages = [...this.#activity.messages.childNodes];
    if (!this.#pasting.tell(table, [...messages, ...verdicts])) this.#activity.messages.replaceChildren(...messages);
  }
}

/** @type {import("./main.js").Tool["show"]} */
export function showScenario(place, loaded) {
  const workbench = new Workbench(loaded);
  place.append(workbench.element);
  workbench.update(false);
}
