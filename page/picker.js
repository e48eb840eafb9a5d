// A list to choose from: a tool's samples, and the visitor's own drafts.

import { address } from "../src/output/report/page/address.js";
import { html } from "../src/output/report/page/dom.js";
import { forget, typedDrafts } from "./drafts.js";
import { replacing, stateOf } from "./tools.js";

/**
 * @typedef {object} Offer
 * @property {string} tool
 * @property {string} label
 * @property {HTMLElement[]} samples Options, and groups of them. The drafts come after the first.
 * @property {() => string} currentSample
 * @property {(sample: string) => URLSearchParams} stateFor
 * @property {(draft: URLSearchParams) => string} describe
 */

const LONGEST_LABEL = 50;

/**
 * @param {import("./drafts.js").Draft} draft
 * @param {Offer["describe"]} describe
 * @returns {string}
 */
function labelOf({ query, time }, describe) {
  const words = describe(new URLSearchParams(query)).replace(/\s+/g, " ").trim();
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return `Yours: ${words.slice(0, LONGEST_LABEL)}${words.length > LONGEST_LABEL ? "…" : ""} (${when})`;
}

/**
 * @param {Offer} offer
 * @returns {{ list: HTMLElement, forget: HTMLElement }} the list, which is hidden while it has one option, and a button that forgets a draft
 */
export function picker({ tool, label, samples, currentSample, stateFor, describe }) {
  const own = html("optgroup", { label: "Kept in this browser" });
  const select = html("select", { name: tool, "aria-label": label }, [samples[0], own, ...samples.slice(1)]);
  const list = html("label", { class: "picker" }, [html("span", {}, [label]), select]);
  const button = html("button", { type: "button", class: "quiet", title: "Back brings it again" }, ["Forget"]);
  const open = (/** @type {URLSearchParams} */ state) => address.change(replacing(tool, state), { target: "", isStep: true });
  /** @type {Map<string, import("./drafts.js").Draft>} */
  let drafts = new Map();

  function show() {
    drafts = new Map(typedDrafts(tool).map((draft, at) => [at === 0 ? "mine" : `mine ${at + 1}`, draft]));
    own.replaceChildren(...[...drafts].map(([value, draft]) => html("option", { value }, [labelOf(draft, describe)])));
    const query = stateOf(tool).toString();
    const current = [...drafts.keys()].find((value) => drafts.get(value)?.query === query);
    select.value = current ?? currentSample();
    own.hidden = drafts.size === 0;
    list.hidden = select.options.length === 1;
    button.hidden = current === undefined;
  }

  select.addEventListener("change", () => {
    const draft = drafts.get(select.value);
    open(draft ? new URLSearchParams(draft.query) : stateFor(select.value));
  });
  button.addEventListener("click", () => {
    const query = stateOf(tool).toString();
    open(new URLSearchParams());
    forget(tool, query);
    show();
  });
  address.follow(select, show);
  show();
  return { list, forget: button };
}

/**
 * @param {string} tool a form
 * @param {import("./fields.js").Field[]} fields those whose text tells one draft from another
 * @returns {HTMLElement}
 */
export function formPicker(tool, fields) {
  const { list, forget: button } = picker({
    tool,
    label: "your earlier questions",
    samples: [html("option", { value: "" }, ["The sample"])],
    currentSample: () => "",
    stateFor: () => new URLSearchParams(),
    describe: (draft) => fields.map(({ key, usual = "" }) => draft.get(key) ?? usual).join(" "),
  });
  return html("div", { class: "controls drafts" }, [list, button]);
}
