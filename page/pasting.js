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

export class PasteBoxes {
  /**
   * By table. A box outlives its table's results, so that it stays open, and keeps the keyboard and what can be undone.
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
    const box = html("details", { class: "paste box", open: valueOf(fields.text) ? "" : undefined }, [
      html("summary", {}, ["Check a published table against this one"]),
      remark("Copy it from a web page, a book or a spreadsheet. Percentages, odds, “1 in N” and counts are all read."),
      html("div", { class: "controls" }, [control(fields.text), control(fields.keys), button]),
      outcome,
    ]);
    return { box, outcome };
  }

  /**
   * @param {Element[]} parts new results
   * @returns {Element[]} the same, with a box after each table
   */
  among(parts) {
    const earlier = this.#boxes;
    this.#boxes = new Map();
    return parts.flatMap((part) => {
      const table = part.getAttribute("data-name");
      if (table === null) return [part];
      const own = earlier.get(table) ?? this.#make(table);
      own.outcome.replaceChildren();
      this.#boxes.set(table, own);
      return [part, own.box];
    });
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
