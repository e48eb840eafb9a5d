// One table of the report: its selectors, charts and figures.

import { COLOURS } from "./bars.js";
import { charts, panelsOf } from "./chart.js";
import { selector } from "./choices.js";
import { html } from "./dom.js";
import { grid } from "./grid.js";

/**
 * The swept parameters that start with all their values shown: the pivot, and what else makes a chart worth having.
 * @param {import("./model.js").Table} table
 * @param {number[]} swept
 * @param {number[][]} panels
 * @returns {Set<number>}
 */
function firstSpread(table, swept, panels) {
  const size = (/** @type {number} */ at) => table.dimensions[at].values.length;
  const spread = swept.filter((at) => at === table.pivot);
  if (table.dimensions.some(({ role }) => role === "by")) return new Set(spread);
  const numeric = swept.filter((at) => table.dimensions[at].isNumeric && size(at) >= 3).sort((a, b) => size(b) - size(a));
  const hasLoneValues = panels.every((panel) => panel.length === 1);
  if (spread.length === 0) spread.push(...[...numeric, ...(hasLoneValues ? swept : [])].slice(0, 1));
  // A family of lines says more than one line.
  if (hasLoneValues && numeric.includes(spread[0])) {
    spread.push(...numeric.filter((at) => at !== spread[0] && size(at) <= COLOURS).slice(0, 1));
  }
  return new Set(spread);
}

/**
 * @param {Element} content
 * @param {import("./model.js").Table} table
 * @param {import("./choices.js").Choices} choices
 */
export function showTable(content, table, choices) {
  const { dimensions } = table;
  const swept = [...dimensions.keys()].filter((at) => dimensions[at].role === "swept");
  const panels = panelsOf(table);
  const spread = firstSpread(table, swept.filter((at) => dimensions[at].values.length > 1), panels);
  const [pictures, figures] = [html("div", { class: "charts" }), html("div", { class: "figures" })];
  let [rows, width] = [table.rows, 0];

  const selectors = swept.map((at) => {
    const { name, values } = dimensions[at];
    return selector(name, values.length > 1 ? [...values, "(all)"] : values, (place) => {
      if (place < values.length) {
        spread.delete(at);
        choices.choose(name, place);
      } else {
        spread.add(at);
        refresh();
      }
    });
  });

  function drawCharts() {
    if (width > 0) pictures.replaceChildren(...charts(table, panels, rows, width));
  }

  function refresh() {
    const chosen = (/** @type {number} */ at) => choices.of(dimensions[at].name);
    const fixed = swept.filter((at) => !spread.has(at));
    for (const at of swept) selectors[at].select.selectedIndex = spread.has(at) ? dimensions[at].values.length : chosen(at);
    rows = table.rows.filter((row) => fixed.every((at) => row.keys[at] === chosen(at)));
    figures.replaceChildren(...grid(table, rows, [...dimensions.keys()].filter((at) => !fixed.includes(at))));
    drawCharts();
  }

  const controls = swept.length > 0 ? [html("div", { class: "controls" }, selectors.map(({ label }) => label))] : [];
  const hasChart = table.rows.some((row) => row.value !== undefined);
  content.replaceChildren(...controls, html("div", { class: "panes" }, [hasChart && pictures, figures]));
  refresh();
  choices.listen((name) => swept.some((at) => dimensions[at].name === name && !spread.has(at)) && refresh());
  // Charts are drawn at their real size, so that their text stays readable on a phone.
  new ResizeObserver(() => {
    if (pictures.clientWidth === width) return;
    width = pictures.clientWidth;
    requestAnimationFrame(drawCharts);
  }).observe(pictures);
}
