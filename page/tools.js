// Which part of the page's state belongs to which tool. The address shows only that of the tool on the screen.

import { address } from "../src/output/report/page/address.js";
import { PERCENT } from "../src/output/report/page/percent.js";

export const SCENARIO = "scenario";
/** The names of their state start with their own, and a dot. */
const FORMS = ["deck", "equity", "deals", "bid"];
export const TOOL_NAMES = [SCENARIO, ...FORMS];
/** The names that hold for the whole page. */
const COMMON = ["tool", PERCENT];

/**
 * @param {string | null | undefined} word
 * @returns {string}
 */
export function toolCalled(word) {
  return FORMS.find((form) => form === word) ?? SCENARIO;
}

/**
 * @param {string} name in the state
 * @returns {string | undefined}
 */
function ownerOf(name) {
  return COMMON.includes(name) ? undefined : toolCalled(name.split(".")[0]);
}

/**
 * @param {string} tool
 * @returns {URLSearchParams} sorted, so that equal states have equal texts
 */
export function stateOf(tool) {
  const state = new URLSearchParams(address.under("").filter(([name]) => ownerOf(name) === tool));
  state.sort();
  return state;
}

/**
 * @param {string} tool
 * @param {URLSearchParams} state
 * @returns {Record<string, string | undefined>} the change of the address that gives the tool this state, and no more
 */
export function replacing(tool, state) {
  const cleared = [...stateOf(tool).keys()].map((name) => [name, undefined]);
  return Object.fromEntries([...cleared, ...state]);
}

address.showOnly((name, state) => [undefined, toolCalled(state.get("tool"))].includes(ownerOf(name)));
