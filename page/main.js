// The live page: loads the engine, and shows the tool that the address names.

import { address } from "../src/output/report/page/address.js";
import { html } from "../src/output/report/page/dom.js";
import { keepPastedCells } from "./clipboard.js";
import { showDeck } from "./deck.js";
import { keepDrafts } from "./drafts.js";
import { askOnce, loadModule } from "./engine.js";
import { showBid, showEquity } from "./forms.js";
import { showGenerator } from "./generator.js";
import { showScenario } from "./scenario.js";
import { SCENARIO, toolCalled } from "./tools.js";

/**
 * @typedef {object} Loaded
 * @property {WebAssembly.Module} module
 * @property {import("./engine.js").Bundled[]} catalogue
 * @property {import("./vocabulary.js").BuiltIn} builtIn
 */

/** @typedef {{ name: string, label: string, show: (place: HTMLElement, loaded: Loaded) => void }} Tool */

/** @type {Tool[]} */
const TOOLS = [
  { name: SCENARIO, label: "Any question", show: showScenario },
  { name: "equity", label: "Poker equity", show: showEquity },
  { name: "deck", label: "Deck list", show: showDeck },
  { name: "deals", label: "Preference deals", show: showGenerator },
  { name: "bid", label: "Preference bid", show: showBid },
];

/**
 * A tool is set up when it is first shown, and then keeps its results.
 * @param {Element} main
 * @param {Loaded} loaded
 */
function showTools(main, loaded) {
  const places = TOOLS.map(({ name }) => html("div", { class: `tool-${name}` }));
  const tabs = TOOLS.map(({ name, label }) => {
    const tab = html("button", { type: "button" }, [label]);
    tab.addEventListener("click", () => address.change({ tool: name }, { target: "", isStep: true }));
    return tab;
  });
  const started = new Set();
  const show = () => {
    const chosen = TOOLS.findIndex(({ name }) => name === toolCalled(address.get("tool")));
    places.forEach((place, at) => (place.hidden = at !== chosen));
    tabs.forEach((tab, at) => tab.setAttribute("aria-current", String(at === chosen)));
    if (started.has(chosen)) return;
    started.add(chosen);
    TOOLS[chosen].show(places[chosen], loaded);
  };
  document.querySelector("nav")?.append(...tabs);
  main.replaceChildren(...places);
  address.follow(main, show);
  show();
}

const main = /** @type {Element} */ (document.querySelector("main"));
try {
  const module = await loadModule();
  const { value, failure } = await askOnce(module, { kind: "contents" });
  if (failure) throw new Error(failure.message);
  keepDrafts(main);
  keepPastedCells(module);
  showTools(main, { module, catalogue: value.catalogue, builtIn: value.builtIn });
} catch (error) {
  main.replaceChildren(html("p", { class: "alert" }, [`The engine could not be loaded. The page must come from a web server. (${error})`]));
}
