// Horizontal bars, for keys that are names.

import { caption, html, label, LINE, sheet, svg, widest, wrapped } from "./dom.js";
import { describe, groupsOf, labelOf } from "./model.js";
import { linearScale, logScale, reach, tickText } from "./scale.js";

/**
 * @typedef {object} Drawing What any chart is drawn from.
 * @property {import("./model.js").Table} table
 * @property {import("./model.js").Point[]} points
 * @property {import("./model.js").Row[]} gaps The rows beside them that have no value to draw.
 * @property {number[]} dimensions Those that tell the points apart.
 * @property {number} width In pixels.
 * @property {boolean} isLog
 */

/** How many series the style sheet has colours for. */
export const COLOURS = 8;
const BAR_GAP = 8;

/**
 * @param {import("./model.js").Point} point
 * @param {(value: number) => [number, number]} place where a value of this point is drawn
 * @param {boolean} isLog
 * @returns {(SVGElement | undefined)[]} its interval, and its published figure if that has a place on the axis
 */
export function annotations({ interval, published }, place, isLog) {
  const figure = published?.value;
  const diamond = figure === undefined || (isLog && figure <= 0) ? undefined : `M${place(figure)}m0 -5l5 5-5 5-5-5z`;
  return [
    interval && svg("path", { class: "whisker", d: `M${place(interval[0])}L${place(interval[1])}` }),
    diamond ? svg("path", { class: published?.agrees ? "published" : "published off", d: diamond }) : undefined,
  ];
}

/**
 * @param {string[]} labels one for each series
 * @returns {HTMLElement | false}
 */
export function seriesLegend(labels) {
  const entry = (/** @type {string} */ text, /** @type {number} */ colour) =>
    html("span", { class: `series-${colour}` }, [html("span", { class: "key" }), text]);
  return labels.length > 1 && html("p", { class: "legend" }, labels.map(entry));
}

/**
 * @param {Drawing} drawing
 * @returns {HTMLElement}
 */
export function bars({ table, points, dimensions, width, isLog }) {
  const labels = points.map((point) => labelOf(table, point, dimensions));
  const left = Math.min(widest(labels), width * 0.45) + 8;
  const lines = labels.map((text) => wrapped(text, left - 8));
  const tops = [0];
  for (const own of lines) tops.push(tops[tops.length - 1] + LINE * own.length + BAR_GAP);
  const [length, bottom] = [width - left - 30, tops[points.length] + 4];
  const mostTicks = Math.max(2, Math.floor(length / 70));
  // A lone chance is drawn beside certainty.
  const certainty = { probability: 1, percentage: 100, count: 0 }[points[0].quantity ?? "count"];
  const scale = (isLog ? logScale : linearScale)([0, ...reach(points), points.length === 1 ? certainty : 0], mostTicks);
  const x = (/** @type {number} */ value) => left + length * scale.part(value);

  const last = dimensions[dimensions.length - 1];
  const groups = dimensions.length > 1 ? groupsOf(points, [last]) : [];
  const series = groups.length <= COLOURS ? groups : [];
  const marks = points.map((point, at) => {
    const y = (tops[at] + tops[at + 1]) / 2;
    const [from, to] = [x(Math.min(0, point.value)), x(Math.max(0, point.value))];
    const colour = Math.max(0, series.findIndex((own) => own.includes(point)));
    return svg("g", { class: `series-${colour}` }, [
      svg("title", {}, [describe(table, point, dimensions)]),
      label(left - 8, y, lines[at]),
      svg("rect", { class: "bar", x: from, y: y - 7, width: to - from, height: 14 }),
      ...annotations(point, (value) => [x(value), y], isLog),
    ]);
  });
  const axis = scale.ticks.flatMap((tick) => [
    svg("path", { class: "rule", d: `M${x(tick)} 0V${bottom}` }),
    caption(x(tick), bottom + 10, "middle", tickText(tick)),
  ]);
  return html("div", {}, [
    sheet("bars", width, bottom + 22, [...axis, ...marks]),
    seriesLegend(series.map(([first]) => labelOf(table, first, [last]))),
  ]);
}
