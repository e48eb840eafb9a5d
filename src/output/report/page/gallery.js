// Example deals.

import { address } from "./address.js";
import { zonesOf } from "./cards.js";
import { html, remark } from "./dom.js";
import { choosing, chosenPlace, selector } from "./selector.js";

/**
 * @typedef {object} Gallery As `gallery.rs` writes it.
 * @property {import("./model.js").Dimension[]} parameters
 * @property {string[]} generators
 * @property {string} generator
 * @property {(import("./cards.js").Deals | null)[]} points
 */

/**
 * @param {Element} content
 * @param {Gallery} gallery
 * @param {import("./selector.js").Home} home
 */
export function showGallery(content, { parameters, generators, generator: usual, points }, home) {
  const [generatorKey, dealKey] = [`${home.scope}//generator`, `${home.scope}//deal`];
  const change = (/** @type {Record<string, string | undefined>} */ values) =>
    address.change({ [dealKey]: undefined, ...values }, { target: home.id });
  const [zones, counter] = [html("div", { class: "zones" }), html("output", { class: "muted" })];
  const link = html("a", { href: `#${home.id}` }, ["A link to this deal"]);
  const next = html("button", { type: "button" }, ["Next deal"]);
  const selectors = parameters.map((own) => selector(own.name, own.values, (place) => change(choosing(home, own, place))));
  const generator = selector("generator", generators, (place) => change({ [generatorKey]: generators[place] }));
  let shown = 0;

  function show() {
    const places = parameters.map((parameter) => chosenPlace(home, parameter));
    places.forEach((place, at) => (selectors[at].select.selectedIndex = place));
    const chosenGenerator = generators.find((name) => name === address.get(generatorKey)) ?? usual;
    generator.select.selectedIndex = generators.indexOf(chosenGenerator);
    const point = points[places.reduce((index, place, at) => index * parameters[at].values.length + place, 0)];
    next.disabled = !point;
    if (!point) {
      counter.textContent = "";
      zones.replaceChildren(remark("No deal meets the condition here."));
      return;
    }
    const deals = point.deals[chosenGenerator];
    const wanted = Number(address.get(dealKey)) - 1;
    shown = wanted in deals ? wanted : 0;
    counter.textContent = `Deal ${shown + 1} of the ${deals.length} on this page`;
    zones.replaceChildren(...zonesOf(point, deals[shown]));
  }

  next.addEventListener("click", () => change({ [dealKey]: String(shown + 2) }));
  address.follow(content, show);
  const labels = [...selectors, generator].map(({ label }) => label);
  content.replaceChildren(html("div", { class: "controls" }, [...labels, next, counter, link]), zones);
  show();
  if (address.get(dealKey) !== undefined) content.closest("details")?.setAttribute("open", "");
}
