// Keeps in the browser all that a visitor has typed.
//
// A draft is one state of one tool, and follows the edits that are made to it. It is left as it is by a step to another
// state, such as a bundled scenario or a link, and by a new text in the place of its own.

import { address } from "../src/output/report/page/address.js";
import { html } from "../src/output/report/page/dom.js";
import { isReplaced } from "./edits.js";
import { replacing, SCENARIO, stateOf, TOOL_NAMES, toolCalled } from "./tools.js";

/** @typedef {{ tool: string, query: string, time: number }} Draft `time` is that of its last use. */

const STORE = "dealodds drafts";
/** The first version of the page kept one text, under this name. */
const FIRST_STORE = "dealodds draft";
/** The names in the state that hold typed text. Any other is a choice, which is quickly made again. */
const TYPED = /^(text$|file\.|check\.text\.|deck\.list$|equity\.(players|board|dead)$|bid\.(hand|seen)$)/;

/**
 * The drafts, once the browser has refused to store them.
 * @type {Draft[] | undefined}
 */
let unstored;
const warning = html("p", { class: "warning", role: "status", hidden: "" }, [
  "This browser does not let the page keep your work. Copy the address before you leave: it holds what is on the screen.",
]);

/** @returns {Draft[]} read anew each time, as another window may have added to them */
function load() {
  try {
    return unstored ?? JSON.parse(localStorage.getItem(STORE) ?? "[]");
  } catch {
    return [];
  }
}

/** @param {Draft[]} drafts */
function save(drafts) {
  try {
    localStorage.setItem(STORE, JSON.stringify(drafts));
    unstored = undefined;
  } catch {
    unstored = drafts;
  }
  warning.hidden = !unstored?.some(isTyped);
}

/**
 * @param {Draft} draft
 * @returns {boolean}
 */
function isTyped({ query }) {
  return [...new URLSearchParams(query).keys()].some((name) => TYPED.test(name));
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {boolean} whether some typed text is replaced, and has not just moved to another name
 */
function losesText(before, after) {
  const next = new URLSearchParams(after);
  const isLost = (/** @type {string[]} */ [name, text]) => isReplaced(text, next.get(name) ?? "") && ![...next.values()].includes(text);
  return [...new URLSearchParams(before)].filter(([name]) => TYPED.test(name)).some(isLost);
}

/**
 * @param {string} tool
 * @param {string} query
 * @param {string} earlier what the same draft was until now
 */
function keep(tool, query, earlier = query) {
  const drafts = load();
  const draft = { tool, query, time: Math.max(Date.now(), ...drafts.map(({ time }) => time + 1)) };
  // Typing may pass through the text of an older draft, which must not be taken for this one.
  const alike = drafts.filter((own) => own.tool === tool && own.query === earlier && isTyped(own));
  const followed = alike.sort((a, b) => b.time - a.time)[0];
  // Of the states with nothing typed, only the last of each scenario is worth having.
  const scenarioOf = (/** @type {Draft} */ own) => new URLSearchParams(own.query).get(SCENARIO);
  const others = drafts.filter((own) => own.tool !== tool || isTyped(own) || scenarioOf(own) !== scenarioOf(draft));
  save(followed ? others.map((own) => (own === followed ? draft : own)) : [...others, draft]);
}

/**
 * @param {string} tool
 * @returns {Draft[]} those that have typed text, each once, the oldest first
 */
export function typedDrafts(tool) {
  const typed = load().filter((draft) => draft.tool === tool && isTyped(draft));
  return [...new Map(typed.map((draft) => [draft.query, draft])).values()];
}

/**
 * @param {string} tool
 * @returns {URLSearchParams[]} the states that it has had, the latest first
 */
export function latestStates(tool) {
  const own = load().filter((draft) => draft.tool === tool);
  return own.sort((a, b) => b.time - a.time).map(({ query }) => new URLSearchParams(query));
}

/**
 * @param {string} tool
 * @param {string} query
 */
export function forget(tool, query) {
  save(load().filter((draft) => draft.tool !== tool || draft.query !== query));
}

function takeOverFirstStore() {
  try {
    const text = localStorage.getItem(FIRST_STORE);
    if (text !== null) keep(SCENARIO, new URLSearchParams({ text }).toString());
    if (!unstored) localStorage.removeItem(FIRST_STORE);
  } catch {
    // Then nothing was kept.
  }
}

/**
 * Gives each tool that is not on the screen the state that it was left in, and from then on keeps every change.
 * @param {Element} page
 */
export function keepDrafts(page) {
  takeOverFirstStore();
  const hidden = TOOL_NAMES.filter((tool) => tool !== toolCalled(address.get("tool")) && stateOf(tool).size === 0);
  address.change(Object.assign({}, ...hidden.map((tool) => replacing(tool, latestStates(tool)[0] ?? new URLSearchParams()))));

  const kept = new Map(hidden.map((tool) => [tool, stateOf(tool).toString()]));
  const keepChanges = (/** @type {boolean} */ isStep) => {
    for (const tool of TOOL_NAMES) {
      const [before, query] = [kept.get(tool), stateOf(tool).toString()];
      if (query === before) continue;
      kept.set(tool, query);
      const isEdit = before !== undefined && !isStep && !losesText(before, query);
      // Another window may have edited the draft that is left.
      if (before !== undefined && !isEdit) keep(tool, before);
      keep(tool, query, isEdit ? before : query);
    }
  };
  page.before(warning);
  address.follow(page, keepChanges);
  keepChanges(true);
}
