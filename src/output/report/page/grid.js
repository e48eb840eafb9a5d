// Some rows of a table, in figures.

import { html, remark } from "./dom.js";
import { describe, groupsOf, isDisputed, keysOf, keyText } from "./model.js";
import { pinKeys } from "./pinned.js";
import { isStrategyChart, optionStyles } from "./strategy.js";

/**
 * @typedef {object} GridCell
 * @property {string} text
 * @property {import("./model.js").Row["published"]} [published] Shown below the text.
 * @property {number} [value] What the cell is sorted by.
 * @property {string} [title]
 * @property {string} [mark] Its classes.
 * @property {string} [style]
 * @property {import("./model.js").Row} [row]
 */

/** @typedef {{ header: string[], keys: number, lines: GridCell[][], note?: string }} Grid The first `keys` columns are keys. */

/**
 * @typedef {object} Excerpt Some rows of a table, and how they are shown.
 * @property {import("./model.js").Table} table
 * @property {import("./model.js").Row[]} rows
 * @property {number[]} dimensions Those that no selector fixes.
 * @property {string} [order] `+` or `-` and the header of the column that they are sorted by, upwards or downwards.
 */

const MOST_LINES = 1000;
/** As many as the style sheet leaves room for. */
const VISIBLE_LINES = 13;
const MOST_COLUMNS = 200;
const MOST_PRINTED_LINES = 10_000;
/** What fits across a sheet, in letters. A cell takes two more than its text. */
const PAPER_WIDTH = 105;

/**
 * @param {Excerpt} excerpt
 * @returns {Grid}
 */
function long({ table, rows, dimensions }) {
  const styleOf = optionStyles(table);
  const isOfValue = table.figures.map((name) => name === (table.isFrequency ? "probability" : "value"));
  const figure = (/** @type {import("./model.js").Row} */ row, /** @type {string} */ text, /** @type {number} */ at) =>
    row.best && table.figures[at] === "best"
      ? { text, row, mark: "option", style: styleOf(row.best) }
      : { text, row, value: isOfValue[at] ? row.value : undefined, mark: row.best && "best" };
  const line = (/** @type {import("./model.js").Row} */ row) => [
    ...dimensions.map((at) => ({ text: keyText(table, row, at), mark: row.best && "best" })),
    ...row.figures.map((text, at) => figure(row, text, at)),
    { text: row.published?.text ?? "" },
    { text: row.published?.verdict ?? "", mark: row.published?.agrees ? "agrees" : "contradicted" },
  ];
  const header = [...dimensions.map((at) => table.dimensions[at].name), ...table.figures, "published", "verdict"];
  return { header, keys: dimensions.length, lines: rows.map(line) };
}

/**
 * @param {Excerpt} excerpt
 * @returns {Grid | undefined} nothing if the pivot would leave one line or column, where the long form says more
 */
function pivoted({ table, rows, dimensions }) {
  const { pivot } = table;
  if (pivot === null) return undefined;
  const isLoneName = (/** @type {number} */ at) => table.dimensions[at].role === "name" && table.dimensions[at].values.length === 1;
  const down = dimensions.filter((at) => at !== pivot && !isLoneName(at));
  const [across, groups] = [keysOf(rows, pivot), groupsOf(rows, down)];
  if (groups.length < 2 || across.length < 2 || across.length > MOST_COLUMNS) return undefined;
  const styleOf = optionStyles(table);
  const cell = (/** @type {import("./model.js").Row | undefined} */ row) => ({
    text: row ? row.brief || "undefined" : "",
    published: row?.published,
    value: row?.value,
    title: row?.published && describe(table, row, dimensions),
    mark: `${row && isDisputed(row) ? "disputed" : ""} ${row?.best ? "option" : ""}`,
    style: row?.best && styleOf(row.best),
    row,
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
 * Lines with no value to be sorted by come last.
 * @param {Grid} grid
 * @param {number} column
 * @param {boolean} isDownwards
 */
function sortLines({ lines }, column, isDownwards) {
  const sign = isDownwards ? -1 : 1;
  const place = (/** @type {GridCell[]} */ line) => sign * (line[column].value ?? sign * Number.MAX_VALUE);
  lines.sort((a, b) => place(a) - place(b));
}

/**
 * Where each line is one option of a choice, puts the best first, and marks it unless a sample leaves that in doubt.
 * @param {Grid} grid
 * @param {Excerpt} excerpt
 */
function rankOptions(grid, { table, rows }) {
  if (!table.bestOption) return;
  const options = table.dimensions.findIndex(({ role }) => role === "by");
  const column = grid.header.findIndex((_, at) => grid.lines.some((line) => line[at].value !== undefined));
  if (column < 0 || keysOf(rows, options).length !== grid.lines.length) return;
  sortLines(grid, column, table.bestOption === "highest");
  if (rows.some((row) => row.interval || row.hasUnknownError)) return;
  const best = grid.lines.filter((line) => line[column].value === grid.lines[0][column].value);
  for (const cell of best.flat()) cell.mark = `${cell.mark ?? ""} best`;
  grid.note = `In bold is the option with the ${table.bestOption} value.`;
}

/**
 * @param {Excerpt} excerpt
 * @returns {Grid}
 */
function laidOut(excerpt) {
  const grid = pivoted(excerpt) ?? long(excerpt);
  rankOptions(grid, excerpt);
  const column = excerpt.order ? grid.header.indexOf(excerpt.order.slice(1), grid.keys) : -1;
  if (column >= 0) sortLines(grid, column, excerpt.order?.[0] === "-");
  return grid;
}

/**
 * @param {Grid} grid
 * @returns {number[]} the keys, and the columns that have anything
 */
function filledColumns({ header, keys, lines }) {
  return [...header.keys()].filter((at) => at < keys || lines.some((line) => line[at].text));
}

/**
 * @param {string} key
 * @returns {(Node | string)[]} A key may wrap, best after a `_`, but not if it is a number.
 */
function wrapping(key) {
  if (/^[-\d.,/e]+$/.test(key)) return [html("span", { class: "number" }, [key])];
  return key.split(/(?<=_)/).flatMap((word, at) => (at > 0 ? [html("wbr"), word] : [word]));
}

/**
 * @param {NonNullable<GridCell["published"]>} published
 * @returns {HTMLElement}
 */
function publishedBelow({ text, verdict, agrees }) {
  const isNear = verdict.startsWith("near");
  return html("small", { class: !agrees ? "contradicted" : isNear ? "inconclusive" : "agrees" }, [` ${isNear ? "≈ " : ""}${text}`]);
}

/**
 * @param {Grid} grid
 * @param {number[]} columns
 * @param {import("./model.js").Row} [linked]
 * @returns {HTMLTableElement}
 */
function tableOf({ header, keys, lines }, columns, linked) {
  const kind = (/** @type {number} */ at) => (at < keys || header[at] === "verdict" ? "" : "number");
  // A number that could not stand beside its keys on a sheet is the only kind that may break.
  const isOverlong = (text = "") => text.length > PAPER_WIDTH / 2;
  const cell = (/** @type {GridCell} */ { text, published, title, mark, style, row }, /** @type {number} */ at) => {
    const classes = [kind(at), mark, row && row === linked && "linked", [text, published?.text].some(isOverlong) && "overlong"];
    const content = at < keys ? wrapping(text) : [text, published && publishedBelow(published)];
    return html(at < keys ? "th" : "td", { class: classes.filter(Boolean).join(" "), title, style }, content);
  };
  return html("table", {}, [
    html("thead", {}, [html("tr", {}, columns.map((at) => html("th", { class: kind(at) }, at < keys ? wrapping(header[at]) : [header[at]])))]),
    html("tbody", {}, lines.map((line) => html("tr", {}, columns.map((at) => cell(line[at], at))))),
  ]);
}

/**
 * @param {(string | false)[]} notes
 * @returns {HTMLElement[]}
 */
function footnotes(notes) {
  return notes.flatMap((note) => (note ? [html("p", { class: "legend" }, [note])] : []));
}

/**
 * @param {Grid} grid
 * @param {number} all the lines that there are
 * @returns {(string | false)[]}
 */
function notesOn({ lines, note }, all) {
  const published = lines.flat().flatMap((cell) => cell.published ?? []);
  return [
    note ?? false,
    all > lines.length && `These are ${lines.length} of ${all} rows. The CSV file has them all.`,
    published.length > 0 && "Under a cell's own figure stands the published one.",
    published.some(({ verdict }) => verdict.startsWith("near")) && "≈ It is off by less than one in its last digit.",
    published.some(({ agrees }) => !agrees) && "◆ It is not verified.",
  ];
}

/**
 * Makes a header a button that sorts downwards, then upwards, and then not at all.
 * @param {HTMLElement} header
 * @param {string | undefined} order the present one
 * @param {(order: string | undefined) => void} sort
 */
function makeSortable(header, order, sort) {
  const name = header.textContent;
  const [down, up] = [`-${name}`, `+${name}`];
  const button = html("button", { type: "button", class: "plain", title: "Sort by this column" }, [name]);
  button.addEventListener("click", () => sort(order === down ? up : order === up ? undefined : down));
  header.setAttribute("aria-sort", order === down ? "descending" : order === up ? "ascending" : "none");
  header.replaceChildren(button);
}

/**
 * @param {Excerpt} excerpt
 * @param {import("./model.js").Row | undefined} linked the row that the address points at
 * @param {(order: string | undefined) => void} sort
 * @returns {HTMLElement[]}
 */
export function grid(excerpt, linked, sort) {
  if (excerpt.rows.length === 0) return [remark("No deal meets the condition here.")];
  const whole = laidOut(excerpt);
  const linkedLine = linked ? whole.lines.findIndex((line) => line.some(({ row }) => row === linked)) : 0;
  const start = linkedLine < MOST_LINES ? 0 : linkedLine - MOST_LINES / 2;
  const shown = { ...whole, lines: whole.lines.slice(start, start + MOST_LINES) };
  const all = whole.lines.length;
  const columns = filledColumns(shown);
  const table = tableOf(shown, columns, linked);
  for (const [at, column] of columns.entries()) {
    const hasValues = all > 2 && shown.lines.some((line) => line[column].value !== undefined);
    if (hasValues) makeSortable(table.rows[0].cells[at], excerpt.order, sort);
  }

  // A strategy is looked up at a glance, so its chart is shown whole.
  const isWhole = isStrategyChart(excerpt.table);
  const frame = html("div", { class: isWhole ? "scroll whole" : "scroll", tabindex: 0 }, [table]);
  pinKeys(frame, shown.keys);
  const scrolls = !isWhole && all > VISIBLE_LINES && all === shown.lines.length;
  return [frame, ...footnotes([scrolls && `${all} rows; scroll for the rest.`, ...notesOn(shown, all)])];
}

/**
 * Paper does not scroll, so a wide table is cut into several, each with the keys.
 * @param {Excerpt} excerpt
 * @returns {HTMLElement[]}
 */
export function gridForPaper(excerpt) {
  if (excerpt.rows.length === 0) return [];
  const whole = laidOut(excerpt);
  const shown = { ...whole, lines: whole.lines.slice(0, MOST_PRINTED_LINES) };
  const lengthOf = (/** @type {GridCell} */ { text, published }) => Math.max(text.length, published?.text.length ?? 0);
  const widthOf = (/** @type {number} */ at) => 2 + shown.lines.reduce((most, line) => Math.max(most, lengthOf(line[at])), shown.header[at].length);
  const keys = [...Array(shown.keys).keys()];
  // Long keys wrap.
  const room = Math.max(PAPER_WIDTH / 2, keys.reduce((left, at) => left - widthOf(at), PAPER_WIDTH));
  /** @type {number[][]} */
  const pieces = [];
  let used = Infinity;
  for (const at of filledColumns(shown).slice(keys.length)) {
    used += widthOf(at);
    if (used > room) {
      pieces.push([...keys]);
      used = widthOf(at);
    }
    pieces[pieces.length - 1].push(at);
  }
  return [...pieces.map((columns) => tableOf(shown, columns)), ...footnotes(notesOn(shown, whole.lines.length))];
}
