// A table with its chances as percentages.

import { address } from "./address.js";
import { html } from "./dom.js";

/** Its name in the address. The choice holds for the whole page. */
export const PERCENT = "percent";

/**
 * The point is moved in the text, so that the digits stay those that the engine gave.
 * @param {string} text with numbers in it, such as `0.341 ±0.002` or `1.5e-7`
 * @returns {string}
 */
function withPercentages(text) {
  return text.replace(/(\d[\d,]*)(?:\.(\d+))?(?:e(-?\d+))?/g, (number, whole, decimals = "", exponent) => {
    if (exponent) return `${number.split("e")[0]}e${Number(exponent) + 2}%`;
    const percent = BigInt(whole.replaceAll(",", "") + decimals.padEnd(2, "0").slice(0, 2));
    return decimals.length > 2 ? `${percent}.${decimals.slice(2)}%` : `${percent}%`;
  });
}

/**
 * @param {import("./model.js").Table} table
 * @returns {boolean}
 */
export function hasChances(table) {
  return table.rows.some((row) => row.quantity === "probability") || (table.pivot === null && table.figures.includes("probability"));
}

/**
 * @param {import("./model.js").Table} table
 * @returns {import("./model.js").Table}
 */
export function inPercent(table) {
  const scaled = (/** @type {number | undefined} */ value) => (value === undefined ? value : 100 * value);
  /** @type {(row: import("./model.js").Row) => import("./model.js").Row} */
  const converted = (row) => {
    const isChance = row.quantity === "probability";
    const columns = isChance ? ["probability", "value", "95% interval"] : ["probability"];
    // A chance that only rounds to one must not pass for a certainty.
    const worded = (/** @type {string} */ text) => (text === "1" && (row.value ?? 1) < 1 ? ">99.9999%" : withPercentages(text));
    const figures = row.figures.map((text, at) => (columns.includes(table.figures[at]) ? worded(text) : text));
    if (!isChance) return { ...row, figures };
    return {
      ...row,
      quantity: "percentage",
      figures,
      brief: worded(row.brief),
      value: scaled(row.value),
      interval: row.interval && [100 * row.interval[0], 100 * row.interval[1]],
      published: row.published && { ...row.published, value: scaled(row.published.value) },
    };
  };
  return { ...table, rows: table.rows.map(converted) };
}

/** @returns {boolean} */
export function wantsPercent() {
  return address.get(PERCENT) === "true";
}

/**
 * @param {string} target the anchor of the table that it stands at
 * @returns {HTMLElement}
 */
export function percentSwitch(target) {
  const box = html("input", { type: "checkbox" });
  const show = () => (box.checked = wantsPercent());
  box.addEventListener("change", () => address.change({ [PERCENT]: box.checked ? "true" : undefined }, { target }));
  address.follow(box, show);
  show();
  return html("label", { class: "switch" }, [box, "percentages"]);
}
