// Which scenario the address stands for: a bundled one, or a text of its own.

import { address } from "../src/output/report/page/address.js";
import { html } from "../src/output/report/page/dom.js";
import { bundledText } from "./engine.js";
import { latestStates } from "./drafts.js";
import { picker } from "./picker.js";
import starter from "./starter.toml";
import { SCENARIO, stateOf } from "./tools.js";

const STARTER = "first";
/** The name of a text that comes from no scenario of this page. */
const UNNAMED = "mine";

/** @returns {string} which this page may have no scenario for */
function chosenName() {
  return address.get(SCENARIO) ?? STARTER;
}

export class Source {
  #catalogue;

  /** @param {import("./engine.js").Bundled[]} catalogue */
  constructor(catalogue) {
    this.#catalogue = catalogue;
  }

  /** @returns {string} */
  get name() {
    const name = chosenName();
    return bundledText(this.#catalogue, `${name}.toml`) || name === STARTER ? name : UNNAMED;
  }

  /** @returns {string} with the line ends of the editor */
  get text() {
    return (address.get("text") ?? this.#original()).replace(/\r\n?/g, "\n");
  }

  #original() {
    const name = chosenName();
    if ([STARTER, UNNAMED].includes(name)) return starter;
    return bundledText(this.#catalogue, `${name}.toml`) ?? `# This page has no scenario called ${JSON.stringify(name)}.\n`;
  }

  /**
   * @param {string} path as the scenario has it
   * @returns {import("./fields.js").Field}
   */
  file(path) {
    return { key: `file.${path}`, label: path, usual: bundledText(this.#catalogue, path), hint: "Paste the file here", lines: 4, takesTables: true };
  }

  /** @param {string} text */
  edit(text) {
    address.change({ text: text === this.#original() ? undefined : text });
  }

  /**
   * @param {URLSearchParams} draft
   * @returns {string}
   */
  #describe(draft) {
    const text = draft.get("text") ?? bundledText(this.#catalogue, `${draft.get(SCENARIO)}.toml`) ?? starter;
    return text.match(/^title\s*=\s*["'](.+)["']/m)?.[1] ?? text;
  }

  /**
   * A bundled scenario opens with the files and tables that were last pasted into it. Picked once more, it opens without.
   * @param {string} name
   * @returns {URLSearchParams}
   */
  #stateFor(name) {
    const present = stateOf(SCENARIO).toString();
    const isOfIt = (/** @type {URLSearchParams} */ state) => (state.get(SCENARIO) ?? STARTER) === name && !state.has("text");
    const last = latestStates(SCENARIO).find(isOfIt);
    return last && last.toString() !== present ? last : new URLSearchParams({ [SCENARIO]: name });
  }

  picker() {
    const option = (/** @type {string} */ value, /** @type {string} */ text) => html("option", { value }, [text]);
    const scenarios = this.#catalogue.filter(({ title }) => title !== null);
    const group = (/** @type {string} */ folder) => {
      const own = scenarios.filter((scenario) => scenario.folder === folder);
      return html("optgroup", { label: folder.replaceAll("_", " ") }, own.map(({ file, title }) => option(file.replace(/\.toml$/, ""), title ?? "")));
    };
    const groups = [...new Set(scenarios.map(({ folder }) => folder))].map(group);
    return picker({
      tool: SCENARIO,
      label: "Scenario",
      samples: [option(STARTER, "A first example: poker hands"), ...groups],
      currentSample: () => (this.name === UNNAMED ? STARTER : this.name),
      stateFor: (name) => this.#stateFor(name),
      describe: (draft) => this.#describe(draft),
    });
  }
}
