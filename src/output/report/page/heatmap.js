// Heat maps: of two keys, or of the 169 starting hands of hold'em in their usual square.

import { caption, html, remark, shortened, svg, widest } from "./dom.js";
import { describe, groupsOf, keysOf, keyText, labelOf } from "./model.js";
import { extent } from "./scale.js";

/**
 * @typedef {object} Layout
 * @property {string[]} columns
 * @property {string[]} lines
 * @property {string} axes What runs down and across.
 * @property {{ point: import("./model.js").Point, column: number, line: number, text?: string }[]} cells
 */

/** From low to high. Lightness only rises, so the order shows without colour vision too. */
const SHADES = [[48, 18, 88], [44, 92, 148], [32, 154, 138], [134, 208, 82], [252, 232, 60]];
const RANKS = "AKQJT98765432";
/** A canvas has a pixel for each cell, and browsers limit its sides. */
const LONGEST_SIDE = 4000;

/**
 * @param {number} part from 0 to 1
 * @returns {string}
 */
function shade(part) {
  const place = part * (SHADES.length - 1);
  const below = Math.min(Math.floor(place), SHADES.length - 2);
  const mixed = SHADES[below].map((level, at) => level + (place - below) * (SHADES[below + 1][at] - level));
  return `rgb(${mixed.map(Math.round)})`;
}

/**
 * @param {import("./bars.js").Drawing} drawing
 * @returns {boolean}
 */
export function isOfStartingHands({ table, points, dimensions }) {
  const isHand = (/** @type {string} */ text) =>
    /^([2-9TJQKA])\1$/.test(text) || (/^[2-9TJQKA]{2}[so]$/.test(text) && RANKS.indexOf(text[0]) < RANKS.indexOf(text[1]));
  return dimensions.length === 1 && points.length > 26 && points.every((point) => isHand(keyText(table, point, dimensions[0])));
}

/**
 * @param {import("./bars.js").Drawing} drawing
 * @returns {Layout}
 */
function handsLayout({ table, points, dimensions }) {
  const cells = points.map((point) => {
    const text = keyText(table, point, dimensions[0]);
    const [high, low] = [RANKS.indexOf(text[0]), RANKS.indexOf(text[1])];
    return text.endsWith("s") ? { point, text, line: high, column: low } : { point, text, line: low, column: high };
  });
  return { columns: [...RANKS], lines: [...RANKS], axes: "Suited hands are above the diagonal.", cells };
}

/**
 * @param {import("./bars.js").Drawing} drawing
 * @returns {Layout}
 */
function keysLayout({ table, points, dimensions }) {
  const size = (/** @type {number} */ at) => keysOf(points, at).length + (at === table.pivot ? 0.5 : 0);
  const across = dimensions.reduce((best, at) => (size(at) >= size(best) ? at : best));
  const down = dimensions.filter((at) => at !== across);
  const [keys, lines] = [keysOf(points, across), groupsOf(points, down)];
  const columnOf = new Map(keys.map((key, column) => [key, column]));
  const name = (/** @type {number} */ at) => table.dimensions[at].name;
  return {
    columns: keys.map((key) => table.dimensions[across].values[key]),
    lines: lines.map(([first]) => (down.length === 1 ? keyText(table, first, down[0]) : labelOf(table, first, down))),
    axes: `Down: ${down.map(name).join(", ")}. Across: ${name(across)}.`,
    cells: lines.flatMap((own, line) => own.map((point) => ({ point, line, column: columnOf.get(point.keys[across]) ?? 0 }))),
  };
}

/**
 * @param {import("./bars.js").Drawing} drawing
 * @returns {HTMLElement}
 */
export function heatmap(drawing) {
  const { table, points, dimensions, width, isLog } = drawing;
  const { columns, lines, axes, cells } = isOfStartingHands(drawing) ? handsLayout(drawing) : keysLayout(drawing);
  if (Math.max(columns.length, lines.length) > LONGEST_SIDE) return remark("These are too many rows for a chart.");
  const level = (/** @type {number} */ value) => (isLog ? Math.log(value) : value);
  const [least, most] = extent(points.map((point) => point.value));
  const part = (/** @type {number} */ value) => (level(value) - level(least)) / (level(most) - level(least)) || 0;

  const [left, top] = [Math.min(widest(lines), width * 0.35) + 8, 20];
  const cellWidth = Math.min(44, (width - left - 12) / columns.length);
  const cellHeight = Math.min(30, Math.max(cellWidth, Math.min(20, 320 / lines.length)), 720 / lines.length);
  const canvas = html("canvas", { width: columns.length, height: lines.length, role: "img", "aria-label": axes });
  const [mapWidth, mapHeight] = [cellWidth * columns.length, cellHeight * lines.length];
  Object.assign(canvas.style, { left: `${left}px`, top: `${top}px`, width: `${mapWidth}px`, height: `${mapHeight}px` });
  const brush = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const { point, column, line } of cells) {
    brush.fillStyle = shade(part(point.value));
    brush.fillRect(column, line, 1, 1);
  }

  const x = (/** @type {number} */ column) => left + (column + 0.5) * cellWidth;
  const y = (/** @type {number} */ line) => top + (line + 0.5) * cellHeight;
  const [everyColumn, everyLine] = [Math.ceil((widest(columns) + 6) / cellWidth), Math.ceil(14 / cellHeight)];
  const inCell = (/** @type {Layout["cells"][number]} */ { point, column, line, text = "" }) =>
    svg("g", { class: part(point.value) > 0.6 ? "on-light" : "on-dark" }, [caption(x(column), y(line), "middle", text)]);
  const frame = (/** @type {Layout["cells"][number]} */ { column, line }) =>
    svg("rect", { class: "off", x: x(column - 0.5), y: y(line - 0.5), width: cellWidth, height: cellHeight });
  const labels = svg("svg", { width, height: top + mapHeight + 4 }, [
    ...cells.filter((cell) => cell.point.published?.agrees === false).map(frame),
    ...columns.map((text, at) => at % everyColumn === 0 && caption(x(at), 9, "middle", text)),
    ...lines.map((text, at) => at % everyLine === 0 && caption(left - 6, y(at), "end", shortened(text, left - 8))),
    ...cells.filter((cell) => cell.text && cellWidth >= 21).map(inCell),
  ]);

  const readout = html("output", {}, ["Point at a cell, or tap it, for its value."]);
  const cellAt = new Map(cells.map((cell) => [`${cell.column} ${cell.line}`, cell.point]));
  const read = (/** @type {PointerEvent} */ { offsetX, offsetY }) => {
    const point = cellAt.get(`${Math.floor(offsetX / cellWidth)} ${Math.floor(offsetY / cellHeight)}`);
    readout.textContent = point ? describe(table, point, dimensions) : "This cell has no value.";
  };
  canvas.addEventListener("pointermove", read);
  canvas.addEventListener("pointerdown", read);

  const ramp = html("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${SHADES.map((levels) => `rgb(${levels})`)})`;
  const end = (/** @type {number} */ value) => points.find((point) => point.value === value)?.brief;
  return html("div", {}, [
    html("div", { class: "heatmap" }, [canvas, labels]),
    html("p", { class: "legend" }, [end(least), ramp, end(most), ` · ${axes}`]),
    html("p", { class: "legend" }, [readout]),
  ]);
}
