// Any scenario: its text and controls on one side, and its tables on the other.

import { address, revealTarget } from "../src/output/report/page/address.js";
import { html, remark } from "../src/output/report/page/dom.js";
import { showParts } from "../src/output/report/page/parts.js";
import { Activity, fromEngine, markStale } from "./activity.js";
import { Attached } from "./attached.js";
import { Editor } from "./editor.js";
import { isReplaced } from "./edits.js";
import { NO_CLAIMS } from "./engine.js";
import { control, filledIn, followQuestion, named, valueOf } from "./fields.js";
import { claimsWanted, PasteBoxes } from "./pasting.js";
import { reference } from "./reference.js";
import { Source } from "./source.js";
import { SCENARIO, toolCalled } from "./tools.js";
import { vocabulary } from "./vocabulary.js";

/**
 * @typedef {object} Description
 * @property {string | null} title
 * @property {{ name: string, values: string[], count: number }[]} parameters
 * @property {string[]} tables
 * @property {string[]} files
 * @property {boolean} hasClaims
 */

/** @type {Description} */
const BLANK = { title: null, parameters: [], tables: [], files: [], hasClaims: false };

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
 * @param {string} field as the engine names it
 * @returns {string} its key in the address
 */
function keyOf(field) {
  return field.includes(".") ? field : `run.${field}`;
}

/**
 * @param {Record<string, string>} settings those that are filled in
 * @param {Element} results
 * @returns {{ field: string, text: string } | undefined} what to tell a visitor whose settings of a sample change nothing
 */
function unusedSetting(settings, results) {
  const field = ["samples", "seed", "rng"].find((name) => name in settings);
  const counted = [...results.querySelectorAll(".table.exact")].map((table) => table.getAttribute("data-name"));
  if (!field || counted.length === 0) return undefined;
  const subject = counted.length === 1 ? `the table “${counted[0]}”, which is` : `the tables “${counted.join("”, “")}”, which are`;
  const advice = settings.method === "sample" ? "" : " To take a sample instead, choose the method “sample”.";
  return { field, text: `This is not used for ${subject} counted exactly.${advice}` };
}

/**
 * Unlike `replaceChildren`, it leaves those that stay where they are. A box that is moved forgets what could be undone.
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  for (const old of [...parent.children].filter((child) => !children.includes(child))) old.remove();
  for (const [at, child] of children.entries()) {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  }
}

class Workbench {
  #source;
  #activity;
  #editor;
  #pasting = new PasteBoxes(() => this.#ask());
  #parameters = html("div", { class: "controls" });
  #files = html("div", { class: "controls" });
  #filesBox = html("details", { hidden: "" }, [html("summary", {}, ["Files that it names"]), this.#files]);
  #verify = html("button", { type: "button", class: "quiet", hidden: "" }, ["Check its published figures"]);
  #results = html("div", { class: "results" });
  #attached = {
    parameters: new Attached(this.#results, ["set."]),
    files: new Attached(this.#results, ["file."]),
    tables: new Attached(this.#results, ["check.text.", "check.keys."]),
  };
  #description = BLANK;
  /** The last text that could be read. */
  #described = "";
  /** The inputs whose tables are on the page, and the claims whose verdicts are. */
  #shown = { inputs: "", claims: "" };
  /** @type {() => void} */
  #ask;
  element;

  /** @param {import("./main.js").Loaded} loaded */
  constructor({ module, catalogue, builtIn }) {
    const entries = vocabulary(builtIn);
    this.#source = new Source(catalogue);
    this.#activity = new Activity(module, { action: "Run", keyOf, hasSettings: true });
    this.#editor = new Editor(entries, { edit: (text) => this.#source.edit(text), run: () => this.#ask() });
    const run = html("button", { type: "button", title: "Ctrl+Enter" }, ["Run"]);
    run.addEventListener("click", () => this.#ask());
    this.#verify.addEventListener("click", () => {
      address.change({ check: "own", "check.table": undefined });
      this.#ask();
    });
    const sampling = html("details", {}, [html("summary", {}, ["Counting and sampling"]), html("div", { class: "controls" }, SETTINGS.map(control))]);
    sampling.open = SETTINGS.some(valueOf);

    const { list, forget } = this.#source.picker();
    this.element = html("section", {}, [
      html("div", { class: "controls" }, [list, run, this.#verify, forget, this.#activity.status]),
      html("div", { class: "workbench" }, [
        html("div", { class: "text" }, [this.#parameters, this.#editor.element, this.#filesBox, sampling, reference(entries)]),
        html("div", { class: "answers" }, [this.#activity.messages, this.#results]),
      ]),
    ]);
    address.follow(this.element, () => this.#showTitle());
    const question = () => [this.#inputs(), claimsWanted()];
    this.#ask = followQuestion(this.element, question, { outdate: () => this.#outdate(), update: (isAsked) => this.update(isAsked) });
  }

  #inputs() {
    return JSON.stringify([this.#source.name, this.#source.text, ...["set.", "file.", "run."].map(address.under)]);
  }

  #outdate() {
    this.#activity.drop();
    // Typing must go into the text that the address stands for, even before that has been run.
    this.#editor.show(this.#source.text);
    const claims = claimsWanted();
    markStale(this.#results, this.#inputs() !== this.#shown.inputs || JSON.stringify(claims) !== this.#shown.claims);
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
    const isEdit = !isReplaced(this.#described, text);
    // A slip in the middle of an edit leaves the controls alone.
    if (description || !isEdit) this.#showControls(description ?? BLANK);
    if (!description) return;
    this.#described = text;
    const change = this.#followNames(description, isEdit);
    if (Object.keys(change).length > 0) {
      // That changes the question, so another update follows.
      address.change(change);
      return isAsked ? this.#ask() : undefined;
    }

    const filled = (/** @type {[string, string][]} */ pairs) => pairs.filter(([, value]) => value.trim() !== "");
    const work = {
      name,
      text,
      files: Object.fromEntries(filled(description.files.map((path) => [path, valueOf(this.#source.file(path))]))),
      set: filled(description.parameters.map((parameter) => [parameter.name, valueOf(parameterField(parameter)).trim()])),
      settings: filledIn(SETTINGS),
    };
    if (!isAsked) {
      const { isQuick, failure } = await this.#activity.plan(work);
      if (!isQuick) return this.#editor.mark(failure);
    }

    // The tables come first. They stay, with no verdicts on them, if the claims are refused or stopped.
    const claims = claimsWanted();
    const tables = await perform({ kind: "run", work, claims: NO_CLAIMS });
    if (tables === undefined) return;
    if (claims.kind === "none" || this.#inputs() !== this.#shown.inputs) this.#showResults(tables, NO_CLAIMS);
    if (claims.kind !== "none") {
      const { value, failure } = await this.#activity.perform({ kind: "run", work, claims }, isAsked);
      if (value === undefined && !failure) return;
      this.#editor.mark(failure);
      this.#showResults(value ?? tables, claims);
      if (claims.kind === "pasted") this.#showVerdicts(claims.table);
      if (failure) return;
    }
    const unused = unusedSetting(work.settings, this.#results);
    if (unused) this.#activity.tell(unused.field, html("p", { class: "warning", role: "status" }, [unused.text]));
  }

  /**
   * @param {Description} description
   * @param {boolean} isEdit
   * @returns {Record<string, string | undefined>} the change that fits what was typed and pasted to the scenario's names
   */
  #followNames({ parameters, files, tables }, isEdit) {
    const ofTables = this.#attached.tables.follow(tables, isEdit);
    const change = {
      ...ofTables.change,
      ...this.#attached.files.follow(files, isEdit).change,
      ...this.#attached.parameters.follow(parameters.map(({ name }) => name), isEdit).change,
    };
    const checked = address.get("check.table");
    if (checked === undefined || tables.includes(checked)) return change;
    return { ...change, "check.table": tables.find((name) => name === ofTables.newNameOf(checked)) };
  }

  #showTitle() {
    const title = toolCalled(address.get("tool")) === SCENARIO && this.#description.title;
    document.title = title ? `${title} · dealodds` : "dealodds: card probabilities";
  }

  /** @param {Description} description */
  #showControls(description) {
    const controlsOf = (/** @type {Description} */ own) => JSON.stringify([own.parameters, own.files, own.hasClaims]);
    const isAsBefore = controlsOf(description) === controlsOf(this.#description);
    this.#description = description;
    this.#showTitle();
    if (isAsBefore) return;
    const files = description.files.map((path) => this.#source.file(path));
    this.#parameters.replaceChildren(...description.parameters.map(parameterField).map(control));
    this.#files.replaceChildren(...files.map(control));
    this.#filesBox.hidden = files.length === 0;
    this.#filesBox.open = files.some((file) => valueOf(file) !== file.usual);
    this.#verify.hidden = !description.hasClaims;
  }

  /**
   * @param {string} markup
   * @param {import("./engine.js").Claims} claims those that it answers
   */
  #showResults(markup, claims) {
    const [parts, isFirst] = [[...fromEngine(markup).children], this.#shown.inputs === ""];
    // The verdicts were asked for, so they come before the tables.
    const inOrder = [".description", ".verdicts", ".table"].flatMap((kind) => parts.filter((part) => part.matches(kind)));
    if (parts.every((part) => part.matches(".description"))) inOrder.push(remark("There is nothing to show yet: add a [[table]]."));
    setChildren(this.#results, this.#pasting.among(inOrder));
    showParts(this.#results, "view");
    this.#shown = { inputs: this.#inputs(), claims: JSON.stringify(claims) };
    markStale(this.#results, false);
    if (isFirst) revealTarget();
  }

  /** @param {string} table */
  #showVerdicts(table) {
    const verdicts = [...this.#results.querySelectorAll(".verdicts")];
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
