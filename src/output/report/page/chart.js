// Chooses the charts that fit some rows of a table.

import { address } from "./address.js";
import { bars, COLOURS } from "./bars.js";
import { html, remark } from "./dom.js";
import { heatmap, startingHands } from "./heatmap.js";
import { groupsOf, isDisputed, isPoint, keysOf, keyText, labelOf, varying } from "./model.js";
import { saveButtons } from "./picture.js";
import { plot } from "./plot.js";
import { extent } from "./scale.js";

const MOST_BARS = 48;
const MOST_PANELS = 8;
const MOST_NAMED = 6;
/** Values whose sizes differ more than this get an axis each. */
const SHARED_AXIS_RATIO = 30;
/** Past this ratio of the largest value to the least, the least would not show on a plain axis. */
const LOG_RATIO = 100;

/**
 * The values of a table that can share an axis: the probabilities, the counts of deals, and others of about one size.
 * @param {import("./model.js").Table} table
 * @returns {number[][]} places among the names; empty for a frequency table
 */
export function panelsOf(table) {
  if (table.isFrequency) return [];
  const names = table.dimensions.length - 1;
  const values = groupsOf(table.rows.filter(isPoint), [names]).map((points) => ({
    name: points[0].keys[names],
    quantity: points[0].quantity,
    size: extent(points.map((point) => Math.abs(point.value)))[1],
  }));
  const panels = ["probability", "percentage", "count"].map((quantity) => values.filter((value) => value.quantity === quantity));
  let smallest = 0;
  for (const [at, value] of values.filter((own) => !own.quantity).sort((a, b) => a.size - b.size).entries()) {
    // Where the names are all that a table has, one chart compares them, on a log scale if need be.
    if (at === 0 || (names > 0 && smallest > 0 && value.size > smallest * SHARED_AXIS_RATIO)) {
      panels.push([]);
      smallest = 0;
    }
    smallest ||= value.size;
    panels[panels.length - 1].push(value);
  }
  return panels.filter((panel) => panel.length > 0).map((panel) => panel.map((value) => value.name));
}

/**
 * @param {import("./model.js").Table} table
 * @param {import("./model.js").Point[]} points
 * @returns {number | undefined} a numeric dimension that leaves few enough series
 */
function numericAxis(table, points) {
  const dimensions = varying(table, points);
  const size = (/** @type {number} */ at) => keysOf(points, at).length;
  const isOnAxis = (/** @type {number} */ at) => {
    const places = table.dimensions[at].values.map(Number);
    return places.every((place) => Math.abs(place) < 1e150) && new Set(places).size === places.length;
  };
  const series = (/** @type {number} */ across) => groupsOf(points, dimensions.filter((at) => at !== across));
  const numeric = dimensions.filter((at) => table.dimensions[at].isNumeric && size(at) >= 3 && isOnAxis(at));
  // A frequency table is a distribution over its `by` column, and a line along another key would mix several.
  const isBy = (/** @type {number} */ at) => table.dimensions[at].role === "by";
  const needsBy = table.isFrequency && dimensions.some(isBy);
  return numeric
    .filter((at) => !needsBy || isBy(at))
    .sort((a, b) => size(b) - size(a))
    .find((across) => series(across).length <= COLOURS);
}

/**
 * @param {import("./bars.js").Drawing} drawing
 * @returns {HTMLElement[]}
 */
function fitting(drawing) {
  const { table, points, dimensions } = drawing;
  if (startingHands(drawing) !== undefined) return [heatmap(drawing)];
  const across = numericAxis(table, points);
  if (across !== undefined) return [plot(drawing, across)];
  if (points.length <= MOST_BARS) return [bars(drawing)];
  if (dimensions.length > 1) return [heatmap(drawing)];
  const largest = new Set([...points].sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, MOST_BARS));
  return [
    bars({ ...drawing, points: points.filter((point) => largest.has(point) || isDisputed(point)) }),
    remark(`The chart has the ${MOST_BARS} largest of ${points.length} values.`),
  ];
}

/**
 * @param {import("./model.js").Table} table
 * @param {number[][]} panels
 * @param {import("./model.js").Point[]} points
 * @returns {import("./model.js").Point[][]} the points of each chart
 */
function split(table, panels, points) {
  if (table.isFrequency) return points.length > 0 ? [points] : [];
  const names = table.dimensions.length - 1;
  const apart = (/** @type {import("./model.js").Point[]} */ own) =>
    own.length > MOST_BARS && varying(table, own).length > 1 && numericAxis(table, own) === undefined;
  const all = panels
    .map((panel) => points.filter((point) => panel.includes(point.keys[names])))
    .flatMap((own) => (apart(own) ? groupsOf(own, [names]) : [own]));
  // One number needs no chart where others have one, unless it was published wrongly.
  const fewest = all.some((own) => own.length > 1) ? 2 : 1;
  return all.filter((own) => own.length >= fewest || own.some(isDisputed));
}

/**
 * @typedef {object} Shown What a table's charts are drawn from.
 * @property {import("./model.js").Table} table
 * @property {number[][]} panels
 * @property {import("./model.js").Row[]} rows
 * @property {number} width
 * @property {string} key The names of its state start with this.
 * @property {import("./selector.js").Home} home
 * @property {import("./picture.js").Subject} subject
 */

/**
 * @param {Shown} shown
 * @returns {HTMLElement[]}
 */
export function charts(shown) {
  const all = split(shown.table, shown.panels, shown.rows.filter(isPoint));
  const drawn = all.filter((points, at) => at < MOST_PANELS || points.some(isDisputed));
  const figures = drawn.map((points, at) => figure(shown, points, at));
  return all.length > drawn.length ? [...figures, remark(`These are ${drawn.length} of ${all.length} charts.`)] : figures;
}

/**
 * @param {Shown} shown
 * @param {import("./model.js").Point[]} points
 * @param {number} nth among the table's charts
 * @returns {HTMLElement}
 */
function figure({ table, rows, width, key: stateKey, home, subject }, points, nth) {
  const undrawn = rows.filter((row) => !isPoint(row));
  const last = table.dimensions.length - 1;
  // A lone point is told from the rows beside it that have no value.
  const beside = [points[0], ...undrawn.filter((row) => table.isFrequency || row.keys[last] === points[0].keys[last])];
  const dimensions = [varying(table, points), varying(table, beside)].find((own) => own.length > 0) ?? [last];
  const [least, most] = extent(points.map((point) => point.value));
  const isNamed = !table.isFrequency && !dimensions.includes(last);
  const isPercentage = points[0].quantity === "percentage";
  const measure = isNamed ? keyText(table, points[0], last) : isPercentage ? "probability" : (points[0].quantity ?? "value");
  const title = isPercentage ? `${measure}, in %` : measure;

  const gaps = undrawn.filter((row) => !isNamed || row.keys[last] === points[0].keys[last]);

  const [logKey, canBeLog] = [`${stateKey}/log${nth + 1}`, least > 0 && most > least];
  const log = html("input", { type: "checkbox", name: logKey });
  // Percentages are there to be judged by eye. But a distribution would lose its rare rows.
  const startsLog = most > least * LOG_RATIO && (table.isFrequency || !isPercentage);
  log.checked = canBeLog && (address.get(logKey) ?? String(startsLog)) === "true";
  log.addEventListener("change", () => {
    address.change({ [logKey]: String(log.checked) }, { target: home.id });
    // The chart has been drawn anew, and the keyboard should stay where it was.
    document.getElementsByName(logKey)[0]?.focus();
  });
  const drawing = { table, points, gaps, dimensions, width, isLog: log.checked };
  const body = html("div", { "aria-label": `Chart of ${title}`, role: "group" }, fitting(drawing));

  const key = (/** @type {string} */ kind, /** @type {string} */ text) =>
    html("span", {}, [html("span", { class: `key ${kind}` }), text]);
  const hasMarks = !body.querySelector(".heatmap");
  const rough = points.filter((point) => point.hasUnknownError).map((point) => labelOf(table, point, dimensions));
  const legend = [
    hasMarks && points.some((point) => point.interval) && key("whisker", "95% interval"),
    body.querySelector(".published:not(.off)") !== null && key("published", "published"),
    body.querySelector(".off") !== null && key(hasMarks ? "published off" : "off", "published, and not verified"),
    rough.length > 0 && html("span", {}, [`Sampled, with an unknown error: ${rough.slice(0, MOST_NAMED).join("; ")}${rough.length > MOST_NAMED ? "; …" : ""}`]),
  ];
  const marks = [nth > 0 && String(nth + 1), measure, isPercentage && "percent", log.checked && "log"];
  const names = [...subject.names, ...marks.filter((mark) => mark !== false)];
  const tools = [canBeLog && html("label", {}, [log, "log scale"]), ...saveButtons({ ...subject, names })];
  return html("figure", {}, [
    html("figcaption", {}, [html("span", {}, [title, log.checked && ", on a log scale"]), html("span", { class: "tools" }, tools)]),
    body,
    legend.some(Boolean) && html("p", { class: "legend" }, legend),
  ]);
}
