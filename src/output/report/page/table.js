// One table of the report: its selectors, charts and figures.

import { address } from "./address.js";
import { COLOURS } from "./bars.js";
import { charts, panelsOf } from "./chart.js";
import { html } from "./dom.js";
import { grid, gridForPaper } from "./grid.js";
import { isDisputed, labelOf } from "./model.js";
import { hasChances, inPercent, percentSwitch, wantsPercent } from "./percent.js";
import { saveButtons } from "./picture.js";
import { choosing, chosenPlace, selector } from "./selector.js";
import { isStrategyChart } from "./strategy.js";

const MOST_DISPUTED = 6;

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
 * A selector may hide a wrong figure, so each has a link.
 * @param {import("./model.js").Table} table
 * @param {string} id
 * @returns {HTMLElement | false}
 */
function disputed(table, id) {
  const places = [...table.rows.keys()].filter((at) => isDisputed(table.rows[at]));
  const link = (/** @type {number} */ at) => html("a", { href: `#${id}/${at}` }, [labelOf(table, table.rows[at], [...table.dimensions.keys()])]);
  const links = places.slice(0, MOST_DISPUTED).flatMap((at, nth) => [nth > 0 && "; ", link(at)]);
  const rest = places.length > MOST_DISPUTED && `; and ${places.length - MOST_DISPUTED} more`;
  return places.length > 0 && html("p", { class: "legend" }, ["Published, and not verified: ", ...links, rest]);
}

/**
 * @param {HTMLElement[]} parts the grid of a strategy chart
 * @param {import("./picture.js").Subject} subject
 * @returns {HTMLElement}
 */
function strategyFigure(parts, subject) {
  const tools = html("span", { class: "tools" }, saveButtons(subject));
  return html("figure", { class: "strategy" }, [html("figcaption", {}, [html("span", {}, ["the best option"]), tools]), ...parts]);
}

/**
 * @param {Element} content
 * @param {import("./model.js").Table} table
 * @param {import("./selector.js").Home} home
 */
export function showTable(content, table, home) {
  const { dimensions } = table;
  const swept = [...dimensions.keys()].filter((at) => dimensions[at].role === "swept");
  const panels = panelsOf(table);
  const usualSpread = firstSpread(table, swept.filter((at) => dimensions[at].values.length > 1), panels);
  const [pictures, figures, onPaper] = ["charts", "figures", "on-paper"].map((name) => html("div", { class: name }));
  const own = `${home.scope}/${home.name}`;
  const spreadKey = (/** @type {number} */ at) => `${own}.${dimensions[at].name}`;
  const isSpread = (/** @type {number} */ at) => (address.get(spreadKey(at)) ?? (usualSpread.has(at) ? "all" : "")) === "all";
  const orderKey = `${own}/order`;
  /** @type {import("./grid.js").Excerpt} */
  let excerpt = { table, rows: [], dimensions: [] };
  /** @type {import("./picture.js").Subject} */
  let subject = { title: table.heading.title, parameters: [], names: [table.heading.file] };
  let [width, view] = [0, ""];

  const selectors = swept.map((at) => {
    const { name, values } = dimensions[at];
    return selector(name, values.length > 1 ? [...values, "(all)"] : values, (place) => {
      const isAll = place === values.length;
      const spread = { [spreadKey(at)]: isAll === usualSpread.has(at) ? undefined : isAll ? "all" : "one" };
      address.change({ ...spread, ...(isAll ? {} : choosing(home, dimensions[at], place)) }, { target: home.id });
    });
  });

  function drawCharts() {
    width = pictures.clientWidth;
    if (width > 0) pictures.replaceChildren(...charts({ table: excerpt.table, panels, rows: excerpt.rows, width, key: own, home, subject }));
  }

  /** @param {string | undefined} order */
  function sort(order) {
    const header = document.activeElement?.textContent;
    address.change({ [orderKey]: order }, { target: home.id });
    // The table has been made anew, and the keyboard should stay where it was.
    [...figures.querySelectorAll("button")].find((button) => button.textContent === header)?.focus();
  }

  function refresh() {
    const number = address.target().startsWith(`${home.id}/`) ? address.target().slice(home.id.length + 1) : "";
    const linked = /^\d+$/.test(number) ? table.rows[Number(number)] : undefined;
    const fixed = swept.filter((at) => !isSpread(at));
    const misses = fixed.filter((at) => linked && linked.keys[at] !== chosenPlace(home, dimensions[at]));
    if (linked && misses.length > 0) {
      address.change(Object.assign({}, ...misses.map((at) => choosing(home, dimensions[at], linked.keys[at]))));
      return;
    }

    const places = new Map(fixed.map((at) => [at, chosenPlace(home, dimensions[at])]));
    const wanted = JSON.stringify([[...places], number, address.under(`${own}/`), wantsPercent()]);
    if (wanted === view) return;
    view = wanted;
    swept.forEach((at, nth) => (selectors[nth].select.selectedIndex = places.get(at) ?? dimensions[at].values.length));
    const worded = wantsPercent() ? inPercent(table) : table;
    excerpt = {
      table: worded,
      rows: worded.rows.filter((row) => fixed.every((at) => row.keys[at] === places.get(at))),
      dimensions: [...dimensions.keys()].filter((at) => !fixed.includes(at)),
      order: address.get(orderKey),
    };
    const chosen = [...places].map(([at, place]) => `${dimensions[at].name} = ${dimensions[at].values[place]}`);
    subject = { ...subject, parameters: [...chosen, ...table.heading.parameters] };
    const parts = grid(excerpt, linked && worded.rows[Number(number)], sort);
    figures.replaceChildren(...(isStrategyChart(table) ? [strategyFigure(parts, subject)] : parts));
    drawCharts();
  }

  const labels = [...selectors.map(({ label }) => label), ...(hasChances(table) ? [percentSwitch(home.id)] : [])];
  const controls = labels.length > 0 && html("div", { class: "controls" }, labels);
  const hasChart = table.rows.some((row) => row.value !== undefined);
  const panes = html("div", { class: "panes" }, [hasChart && pictures, figures]);
  // The whole report has a heading for each scenario, but a table that is printed alone needs its own.
  const heading = html("p", { class: "printed-title" }, [table.heading.title]);
  content.replaceChildren(...[heading, controls, panes, onPaper, disputed(table, home.id)].filter((part) => part !== false));
  address.follow(content, refresh);
  refresh();
  // Charts are drawn at their real size, so that their text stays readable on a phone.
  new ResizeObserver(() => requestAnimationFrame(() => pictures.clientWidth !== width && !matchMedia("print").matches && drawCharts())).observe(pictures);

  const printing = new AbortController();
  const prepare = () => (content.isConnected ? onPaper.replaceChildren(...gridForPaper(excerpt)) : printing.abort());
  addEventListener("beforeprint", prepare, { signal: printing.signal });
  addEventListener("afterprint", () => onPaper.replaceChildren(), { signal: printing.signal });
}
