// The engine's errors and notes, as sentences for somebody who has a page and no command line.

import { html } from "../src/output/report/page/dom.js";

/** A note that starts so only says where the mistake is. */
const WHEREABOUTS = /^(in|on|at) /;

/**
 * @param {string} flags such as `--method sample --samples 1000`
 * @returns {string | undefined} the same in terms of the fields under “Counting and sampling”, if they have it all
 */
function asSettings(flags) {
  const words = flags.split(/ (?=--)/).map((flag) => {
    const [name, value] = flag.split(" ");
    if (name === "--method") return `the method “${value}”`;
    return name === "--samples" && (value ? `${value} samples` : "the field “samples”");
  });
  return words.every(Boolean) ? `${words.join(" and ")} (under “Counting and sampling”)` : undefined;
}

/**
 * Advice often offers a key of a claim or a flag. Only the key is of use here.
 * @param {string} text
 * @param {boolean} hasSettings whether the tool has fields for the method and the samples
 * @returns {string}
 */
export function withoutFlags(text, hasSettings) {
  return text
    .replace(/`--[^`]*` or (?=`)|(?<=`) or `--[^`]*`|; for `ask`, give `--[^`]*`/g, "")
    .replace(/`(--[a-z][^`]*)`/g, (code, flags) => (hasSettings && asSettings(flags)) || `the dealodds program's ${code}`);
}

/**
 * @param {string} text
 * @returns {(Node | string)[]} with what it has in backticks set as code
 */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 === 1 ? html("code", {}, [part]) : part));
}

/**
 * @param {string} clause
 * @returns {string}
 */
function sentence(clause) {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}${/[.?:]$/.test(clause) ? "" : "."}`;
}

/**
 * @param {string} note
 * @returns {HTMLElement[]} Indented lines are a table, which keeps its columns.
 */
export function paragraphs(note) {
  const blocks = note.match(/(?:^ {2}.*\n?)+|^.+/gm) ?? [];
  return blocks.map((block) => {
    if (block.startsWith("  ")) return html("pre", { class: "scroll", tabindex: 0 }, [block]);
    return html("p", { class: block.startsWith("warning") ? "warning" : "muted" }, withCode(block.replace(/^warning: (equity: )?/, "Warning: ")));
  });
}

/**
 * @param {import("./engine.js").Failure} failure
 * @param {boolean} hasSettings
 * @returns {HTMLElement}
 */
export function alertOf({ message, notes = [], advice, words, place }, hasSettings) {
  const whereabouts = notes.filter((note) => WHEREABOUTS.test(note));
  const isQuoted = !words || place || message.includes(words);
  const cause = `${isQuoted ? "" : `\`${words}\`: `}${message}${whereabouts.map((note) => ` (${note})`).join("")}`;
  const said = (/** @type {string} */ clause) => html("p", {}, withCode(sentence(withoutFlags(clause, hasSettings))));
  const marked = html("mark", {}, [words?.split("\n")[0]]);
  const others = notes.filter((note) => !whereabouts.includes(note));
  return html("div", { class: "alert", role: "alert" }, [
    said(cause),
    place ? html("p", {}, [`Line ${place.line}: `, html("code", {}, [place.before.trimStart(), marked, place.after])]) : undefined,
    ...others.flatMap((note) => (note.includes("\n") ? paragraphs(withoutFlags(note, hasSettings)) : [said(note)])),
    advice ? said(advice) : undefined,
  ]);
}
