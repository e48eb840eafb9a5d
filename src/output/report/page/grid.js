// Some rows of a table, in figures.

import { html, remark } from "./dom.js";
import { describe, groupsOf, keysOf, keyText } from "./model.js";

/** @typedef {{ text: string, title?: string, mark?: string }} GridCell */
/** @typedef {{ header: string[], keys: number, lines: GridCell[][] }} Grid The first `keys` columns are keys. */

const MOST_LINES = 1000;
/** As many as the style sheet leaves room for. */
const VISIBLE_LINES = 13;
const MOST_COLUMNS = 200;

/**
 * @param {import("./model.js").Table} table
 * @param {import("./model.js").Row[]} rows
 * @param {number[]} dimensions
 * @returns {Grid}
 */
function long(table, rows, dimensions) {
  const line = (/** @type {import("./model.js").Row} */ row) => [
    ...dimensions.map((at) => ({ text: keyText(table, row, at) })),
    ...row.figures.map((text) => ({ text })),
    { text: row.published?.text ?? "" },
    { text: row.published?.verdict ?? "", mark: row.published?.agrees ? "agrees" : "contradicted" },
  ];
  const header = [...dimensions.map((at) => table.dimensions[at].name), ...table.figures, "published", "verdict"];
  return { header, keys: dimensions.length, lines: rows.map(line) };
}

/**
 * @param {import("./model.js").Table} table
 * @param {import("./model.js").Row[]} rows
 * @param {number[]} dimensions
 * @returns {Grid | undefined} nothing if the pivot would leave one line or column, where the long form says more
 */
function pivoted(table, rows, dimensions) {
  const { pivot } = table;
  if (pivot === null) return undefined;
  const isLoneName = (/** @type {number} */ at) => table.dimensions[at].role === "name" && table.dimensions[at].values.length === 1;
  const down = dimensions.filter((at) => at !== pivot && !isLoneName(at));
  const [across, groups] = [keysOf(rows, pivot), groupsOf(rows, down)];
  if (groups.length < 2 || across.length < 2 || across.length > MOST_COLUMNS) return undefined;
  const cell = (/** @type {import("./model.js").Row | undefined} */ row) => ({
    text: row ? row.brief || "undefined" : "",
    title: row?.published && describe(table, row, dimensions),
    mark: row?.published?.agrees === false ? "disputed" : "",
  });
  const line = (/** @type {import("./model.js").Row[]} */ own) => {
    const byKey = new Map(own.map((row) => [row.keys[pivot], row]));
    return [...down.map((at) => ({ text: keyText(table, own[0], at) })), ...across.map((key) => cell(byKey.get(key)))];
  };
  const { name, role, values } = table.dimensions[pivot];
  const headings = across.map((key, at) => (at === 0 && role !== "name" ? `${name} = ${values[key]}` : values[key]));
  return { header: [...down.map((at) => table.dimensions[at].name), ...headings], keys: down.length, lines: groups.map(line) };
}

/**
 * @param {import("./model.js").Table} table
 * @param {import("./model.js").Row[]} rows
 * @param {number[]} dimensions those that no selector fixes
 * @returns {HTMLElement[]}
 */
export function grid(table, rows, dimensions) {
  if (rows.length === 0) return [remark("No deal meets the condition here.")];
  const { header, keys, lines } = pivoted(table, rows, dimensions) ?? long(table, rows, dimensions);
  const shown = lines.slice(0, MOST_LINES);
  const columns = [...header.keys()].filter((at) => at < keys || shown.some((line) => line[at].text));
  const kind = (/** @type {number} */ at) => (at < keys || header[at] === "verdict" ? "" : "number");
  const cell = (/** @type {GridCell} */ { text, title, mark = "" }, /** @type {number} */ at) =>
    html(at < keys ? "th" : "td", { class: `${kind(at)} ${mark}`, title }, [text]);
  const element = html("table", {}, [
    html("thead", {}, [html("tr", {}, columns.map((at) => html("th", { class: kind(at) }, [header[at]])))]),
    html("tbody", {}, shown.map((line) => html("tr", {}, columns.map((at) => cell(line[at], at))))),
  ]);
  const notes = [
    lines.length > shown.length && `These are ${shown.length} of ${lines.length} rows. The CSV file has them all.`,
    lines.length > VISIBLE_LINES && lines.length === shown.length && `${lines.length} rows; scroll for the rest.`,
    element.querySelector(".disputed") && "◆ The published figure for this cell is not verified.",
  ];
  return [
    html("div", { class: "scroll", tabindex: 0 }, [element]),
    ...notes.flatMap((note) => (note ? [html("p", { class: "legend" }, [note])] : [])),
  ];
}
