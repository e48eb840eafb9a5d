// All that a scenario can say, each with a line of help: the engine's functions and names, and the keys of the schema.

import schema from "../src/scenario/schema.json";

/**
 * @typedef {object} Entry
 * @property {"function" | "name" | "key" | "syntax"} kind
 * @property {string} name
 * @property {string} signature How it is written.
 * @property {string} help With code in backticks.
 * @property {string} topic
 * @property {string} [section] For a key, the section that takes it, as in `SECTIONS`.
 * @property {string[]} [choices] For a key, the words that it takes.
 */

/** @typedef {{ functions: Omit<Entry, "kind">[], names: string[] }} BuiltIn As `bindings/wasm/src/vocabulary.rs` gives it. */

/** The schema's definitions that have keys, and what a reader calls them. */
const SECTIONS = { file: "the file", deck: "a deck", zone: "a zone of [deal]", round: "a round", table: "[[table]]", claim: "[[claim]]", run: "[run]" };

/** A link to the manual, which the site does not have. */
const LINK = /\[([^\]]+)\]\(\w+\.md[^)]*\)/g;

/** @type {Record<string, string>} */
const NAMES = {
  deck: "all cards, dealt or not",
  undealt: "the cards that no zone has",
  no_cards: "the empty set of cards",
  suits: "the list of the suits, each a set of cards",
  ranks: "the list of the ranks from the lowest, each a set of cards",
  true: "a truth value",
  false: "a truth value",
};

const SYNTAX = {
  "a & b": "the cards that are in both sets, as in `hand & aces`",
  "a + b": "a sum, or the cards that are in either set",
  "a - b": "a difference, or the cards of `a` that are not in `b`",
  "a in b": "whether `b` has every card of `a`, or the list `b` has the item `a`",
  "a == b, a != b, a < b, a <= b": "comparisons, which may be chained, as in `15 <= x <= 17`",
  "a and b, a or b, not a": "conditions put together",
  "if c then a else b": "`a` where the condition `c` holds, and otherwise `b`",
  "2..5": "the list of the whole numbers from 2 to 5",
  "'flush'": "a label",
  "count(s in suits: …)": "a fold, which works out the part after the colon for each item. So do `sum`, `min`, `max`, `mean`, `any` and `all`",
};

/**
 * @param {any} node of the schema
 * @returns {any} what it refers to, with its own entries on top
 */
function resolved(node) {
  const name = node.$ref?.split("/").pop();
  return name ? { .../** @type {Record<string, any>} */ (schema.definitions)[name], ...node } : node;
}

/**
 * @param {string} section
 * @param {string} title
 * @returns {Entry[]}
 */
function keysOf(section, title) {
  const { properties } = section === "file" ? schema : resolved({ $ref: section });
  return Object.entries(properties).map(([name, node]) => {
    const property = resolved(node);
    const values = [property, ...(property.anyOf ?? [])].flatMap((own) => own.enum ?? []);
    const choices = values.filter((value) => typeof value === "string" && /^\w+$/.test(value));
    return { kind: "key", name, signature: `${name} =`, help: property.description ?? "", topic: `Keys of ${title}`, section, choices };
  });
}

/**
 * @param {BuiltIn} builtIn
 * @returns {Entry[]}
 */
export function vocabulary({ functions, names }) {
  /** @type {(kind: Entry["kind"], topic: string, name: string, help: string) => Entry} */
  const plain = (kind, topic, name, help) => ({ kind, topic, name, signature: name, help });
  return [
    ...Object.entries(SYNTAX).map(([form, help]) => plain("syntax", "Operators", form, help)),
    ...functions.map((own) => /** @type {Entry} */ ({ ...own, kind: "function", help: own.help.replace(LINK, "$1") })),
    ...names.map((name) => plain("name", "Built-in names", name, NAMES[name] ?? `the set of the deck's ${name}`)),
    ...Object.entries(SECTIONS).flatMap(([section, title]) => keysOf(section, title)),
  ];
}
