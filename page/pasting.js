// Checks a published table against one of the results.

import { address } from "../src/output/report/page/address.js";
import { html, remark } from "../src/output/report/page/dom.js";
import { control, valueOf } from "./fields.js";

/**
 * @param {string} table
 * @returns {{ text: import("./fields.js").Field, keys: import("./fields.js").Field }}
 */
function fieldsOf(table) {
  return {
    text: { key: `check.text.${table}`, label: "The table as it is printed, with its header", lines: 6, takesTables: true },
    keys: { key: `check.keys.${table}`, label: "Keys of the claim, if a message asks for any", hint: 'e.g. unit = "%"', lines: 1 },
  };
}

/** @returns {import("./engine.js").Claims} */
export function claimsWanted() {
  const table = address.get("check.table");
  const fields = fieldsOf(table ?? "");
  if (table === undefined || valueOf(fields.text).trim() === "") return { kind: address.get("check") === "own" ? "own" : "none" };
  return { kind: "pasted", table, text: valueOf(fields.text), keys: valueOf(fields.keys) };
}

/**
 * Moves what was pasted for a table to its new name. A check of a table that is gone is given up, and its text stays.
 * @param {string[]} before the names of the scenario's tables
 * @param {string[]} after
 */
export function followTables(before, after) {
  /** @type {Record<string, string | undefined>} */
  const change = {};
  const checked = address.get("check.table");
  if (checked !== undefined && !after.includes(checked)) change["check.table"] = undefined;

  const [gone, added] = [before.filter((name) => !after.includes(name)), after.filter((name) => !before.includes(name))];
  const isRenamed = gone.length === 1 && added.length === 1 && valueOf(fieldsOf(added[0]).text) === "";
  if (isRenamed && valueOf(fieldsOf(gone[0]).text) !== "") {
    const [from, to] = [fieldsOf(gone[0]), fieldsOf(added[0])];
    for (const part of /** @type {const} */ (["text", "keys"])) {
      change[to[part].key] = address.get(from[part].key);
      change[from[part].key] = undefined;
    }
    if (checked === gone[0]) change["check.table"] = added[0];
  }
  if (Object.keys(change).length > 0) address.change(change);
}

export class PasteBoxes {
  /**
   * By table. A box outlives its table's results, so that it stays open and keeps its place for the keyboard.
   * @type {Map<string, { box: HTMLElement, outcome: HTMLElement }>}
   */
  #boxes = new Map();
  #check;

  /** @param {() => void} check starts the work that the address stands for */
  constructor(check) {
    this.#check = check;
  }

  /** @param {string} table */
  #make(table) {
    const fields = fieldsOf(table);
    const button = html("button", { type: "button" }, ["Check"]);
    button.addEventListener("click", () => {
      address.change({ "check.table": table, check: undefined });
      this.#check();
    });
    const outcome = html("div", { class: "outcome" });
    const box = html("details", { class: "paste", open: valueOf(fields.text) ? "" : undefined }, [
      html("summary", {}, ["Check a published table against this one"]),
      remark("Copy it from a web page, a book or a spreadsheet. Percentages, odds, “1 in N” and counts are all read."),
      html("div", { class: "controls" }, [control(fields.text), control(fields.keys), button]),
      outcome,
    ]);
    return { box, outcome };
  }

  /** @param {HTMLElement} results new ones, which are not in the page yet */
  addTo(results) {
    const earlier = this.#boxes;
    this.#boxes = new Map();
    for (const article of results.querySelectorAll(".table")) {
      const table = article.getAttribute("data-name") ?? "";
      const own = earlier.get(table) ?? this.#make(table);
      own.outcome.replaceChildren();
      article.append(own.box);
      this.#boxes.set(table, own);
    }
  }

  /**
   * @param {string} table
   * @param {Node[]} parts the verdicts, or what went wrong
   * @returns {boolean} whether that table is on the page
   */
  tell(table, parts) {
    const own = this.#boxes.get(table);
    own?.outcome.replaceChildren(...parts);
    own?.box.setAttribute("open", "");
    return own !== undefined;
  }
}
