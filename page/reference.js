// A reference of the scenario language, to search.

import { html, remark } from "../src/output/report/page/dom.js";
import { withCode } from "./messages.js";

/**
 * @param {import("./vocabulary.js").Entry} entry
 * @returns {(Node | string)[]}
 */
export function helpLine({ signature, help }) {
  return [html("code", { class: "signature" }, [signature]), " ", ...withCode(help)];
}

/**
 * @param {import("./vocabulary.js").Entry[]} entries
 * @param {string} search An entry must have all its words.
 * @returns {HTMLElement[]}
 */
function listing(entries, search) {
  const words = search.toLowerCase().split(/\s+/);
  const found = entries.filter(({ signature, help, topic }) => words.every((word) => `${signature} ${help} ${topic}`.toLowerCase().includes(word)));
  // What is called so comes before what only mentions the word.
  const isCalledSo = (/** @type {import("./vocabulary.js").Entry} */ { name }) => words.includes(name.toLowerCase());
  const sorted = [...found.filter(isCalledSo), ...found.filter((entry) => !isCalledSo(entry))];
  const lines = sorted.flatMap((entry, at) => {
    const line = html("p", {}, helpLine(entry));
    return entry.topic === sorted[at - 1]?.topic ? [line] : [html("h4", {}, [entry.topic]), line];
  });
  return lines.length > 0 ? lines : [remark("Nothing has all these words.")];
}

/**
 * @param {import("./vocabulary.js").Entry[]} entries
 * @returns {HTMLElement}
 */
export function reference(entries) {
  const search = html("input", { type: "search", placeholder: "e.g. flush", spellcheck: "false", autocapitalize: "off" });
  const found = html("div", { class: "found", tabindex: 0 });
  const show = () => found.replaceChildren(...listing(entries, search.value));
  const box = html("details", { class: "reference" }, [
    html("summary", {}, ["Reference: functions and keys"]),
    html("div", { class: "controls" }, [html("label", {}, [html("span", {}, ["search"]), search])]),
    found,
  ]);
  search.addEventListener("input", show);
  box.addEventListener("toggle", show);
  return box;
}
