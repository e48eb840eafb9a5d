// What the editor knows of the place where the cursor is: the names that could stand there, and the help for those that do.

import { syntaxTree } from "@codemirror/language";

import { html } from "../src/output/report/page/dom.js";
import { withCode } from "./messages.js";

/** @typedef {import("./vocabulary.js").Entry} Entry */
/** @typedef {import("@codemirror/state").EditorState} EditorState */

const WORD_BEFORE = /[\p{L}_][\p{L}\d_]*$/u;
/** A key, which may be the heading of a function. */
const KEY = /(?:^|[{,.])[ \t]*"?([\p{L}_][\p{L}\d_]*)(?:\([^()"]*\))?"?[ \t]*=(?!=)/gmu;
const HEADING = /^\s*\[\[?\s*([\w.]+)\s*\]/gm;
/** The sections in which the author defines names. */
const DEFINING = /(^|\.)(params|case|groups|deal|let|data)\b/;
/** Keys whose text is the author's own words. */
const PROSE = ["title", "name", "note", "source", "differs", "published", "correct", "file", "errata", "list"];

/**
 * @param {EditorState} state
 * @param {number} position
 * @returns {{ before: string, token: string }} the line up to there, and the kind of token, such as `string` or `comment`
 */
function surroundings(state, position) {
  return { before: state.sliceDoc(state.doc.lineAt(position).from, position), token: syntaxTree(state).resolveInner(position, -1).name };
}

/**
 * @param {EditorState} state
 * @param {number} position
 * @returns {string[]} the sections whose keys could stand there. Under `[params]` and the like, the keys are the author's own.
 */
function sectionsAt(state, position) {
  const heading = [...state.sliceDoc(0, position).matchAll(HEADING)].at(-1)?.[1] ?? "file";
  const parts = heading.split(".");
  const isInBraces = surroundings(state, position).before.includes("{");
  if (parts.includes("deal")) return isInBraces || parts.at(-1) !== "deal" ? ["zone", "round"] : [];
  return isInBraces ? (heading === "file" ? ["deck", "zone", "run", "table"] : []) : parts.slice(-1);
}

/**
 * @param {Entry} entry
 * @returns {import("@codemirror/autocomplete").Completion}
 */
function completionOf({ kind, name, signature, help }) {
  const endings = { function: "(", key: " = ", name: "", syntax: "" };
  const detail = kind === "function" ? signature.slice(name.length) : undefined;
  return { label: name, detail, apply: name + endings[kind], info: () => html("span", {}, withCode(help)) };
}

/**
 * @param {EditorState} state
 * @param {Entry[]} keys those of the format
 * @returns {string[]} the parameters, zones and other names that the scenario defines
 */
function ownNames(state, keys) {
  const isOwn = (/** @type {string} */ word) => !keys.some(({ name }) => name === word);
  const names = [];
  let heading = "";
  for (const line of state.doc.iterLines()) {
    heading = [...line.matchAll(HEADING)][0]?.[1] ?? heading;
    const written = [...line.matchAll(KEY)].map((match) => match[1]);
    if (DEFINING.test(heading)) names.push(...written.slice(0, 1));
    else if (DEFINING.test(line.trim().split(" ")[0])) names.push(...written.filter(isOwn));
  }
  return [...new Set(names)];
}

/**
 * @param {Entry[]} entries
 * @param {EditorState} state
 * @param {string} key that of the text which the cursor is in
 * @returns {import("@codemirror/autocomplete").Completion[]}
 */
function wordsInText(entries, state, key) {
  const keys = entries.filter(({ kind }) => kind === "key");
  const choices = keys.filter(({ name }) => name === key).flatMap((entry) => entry.choices ?? []);
  if (choices.length > 0 || PROSE.includes(key)) return [...new Set(choices)].map((label) => ({ label }));
  const own = ownNames(state, keys);
  const builtIn = entries.filter(({ kind }) => kind === "function" || kind === "name");
  return [...own.map((label) => ({ label, boost: 1 })), ...builtIn.map(completionOf)];
}

/**
 * @param {Entry[]} entries
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
export function completing(entries) {
  return ({ state, pos, explicit }) => {
    const { before, token } = surroundings(state, pos);
    const word = before.match(WORD_BEFORE)?.[0] ?? "";
    if (token === "comment" || (word === "" && !explicit)) return null;
    const from = pos - word.length;
    if (token === "string") {
      const key = [...before.matchAll(KEY)].at(-1)?.[1] ?? "";
      return { from, options: wordsInText(entries, state, key) };
    }
    if (!/(^|[{,])\s*$/.test(before.slice(0, before.length - word.length))) return null;
    const sections = sectionsAt(state, pos);
    return { from, options: entries.filter(({ section }) => section && sections.includes(section)).map(completionOf) };
  };
}

/**
 * @param {Entry[]} entries
 * @param {EditorState} state
 * @returns {Entry | undefined} the key or the function that the cursor is on, or else the function whose brackets it is in
 */
export function entryAtCursor(entries, state) {
  const position = state.selection.main.head;
  const word = state.wordAt(position) ?? { from: position, to: position };
  const [text, after] = [state.sliceDoc(word.from, word.to), state.sliceDoc(word.to, word.to + 3)];
  if (/^ ?=(?!=)/.test(after)) {
    const sections = sectionsAt(state, position);
    return entries.find(({ name, section }) => name === text && section && sections.includes(section));
  }
  const functionCalled = (/** @type {string | undefined} */ called) => entries.find(({ kind, name }) => kind === "function" && name === called);
  if (text && after.startsWith("(")) return functionCalled(text);
  /** @type {string[]} */
  const open = [];
  for (const [, called] of surroundings(state, position).before.matchAll(/(\w*)\(|\)/g)) {
    if (called === undefined) open.pop();
    else open.push(called);
  }
  return open.map(functionCalled).filter(Boolean).at(-1);
}
