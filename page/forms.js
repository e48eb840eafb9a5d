// Small forms for poker equity and a preference bid. `bindings/wasm/src/forms.rs` reads their fields.

import { html, remark } from "../src/output/report/page/dom.js";
import { pinKeys } from "../src/output/report/page/pinned.js";
import { Activity, fromEngine, markStale } from "./activity.js";
import { control, filledIn, followQuestion, named, valueOf } from "./fields.js";
import { formPicker } from "./picker.js";

/**
 * @typedef {object} Form
 * @property {"equity" | "bid"} kind
 * @property {string} introduction
 * @property {import("./fields.js").Field[]} fields The first two tell one question from another.
 * @property {import("./fields.js").Field[]} rareFields They start folded.
 * @property {Record<string, string>} renamed The fields that the library has other names for.
 */

/** @type {Form} */
const EQUITY = {
  kind: "equity",
  introduction: "Each player is known cards such as AhKh, a range such as QQ+, AKs or AAxx, or random.",
  fields: [
    { key: "equity.players", label: "players, one a line", usual: "AhKh\nQQ+, AKs", lines: 3 },
    { key: "equity.board", label: "board", hint: "e.g. Kc7d2h" },
    { key: "equity.dead", label: "dead cards" },
    { key: "equity.game", label: "game", usual: "holdem", options: named(["holdem", "omaha", "omaha_hilo", "short", "short_trips"]) },
    { key: "equity.by", label: "split by", options: [["", "nothing"], ...named(["starting_hand", "category"])] },
  ],
  rareFields: [],
  renamed: {},
};

/** @type {Form} */
const BID = {
  kind: "bid",
  introduction: "Should a preference hand bid for the talon? Give ten cards as four groups in the order ♠ ♣ ♦ ♥, or with suit signs.",
  fields: [
    { key: "bid.hand", label: "hand", usual: "A7 AJ9 10 AKJ8" },
    { key: "bid.seen", label: "cards seen elsewhere", hint: "e.g. ♥7 ♦AK" },
    { key: "bid.seat", label: "seat", options: [["", "each of the three"], ["first", "first hand"], ["second", "second hand"], ["third", "third hand"]] },
    { key: "bid.lowest-bid", label: "lowest bid", hint: "6♠" },
    { key: "bid.system", label: "scoring", usual: "sochi", options: named(["sochi", "leningrad", "rostov", "sochi_undivided"]) },
    { key: "bid.players", label: "players", usual: "4", options: named(["3", "4"]) },
  ],
  rareFields: [
    { key: "bid.analysis", label: "analysis", options: [["", "as many deals as the call needs"], ["play", "play every talon out"], ["weights", "suit weights, with no play"]] },
    { key: "bid.pass-tricks", label: "tricks in an all-pass", hint: "played out if empty" },
    { key: "bid.layouts", label: "layouts", hint: "as needed" },
    { key: "bid.talons", label: "list every talon", isSwitch: true },
  ],
  renamed: { lowest_bid: "lowest-bid", weights: "analysis", rules: "players" },
};

/**
 * @param {string} markup views of the engine's
 * @returns {HTMLElement}
 */
function viewsOf(markup) {
  const views = fromEngine(markup);
  // A terminal shows its last lines, so the advice is printed last, below its reasons. A page is read from the top.
  const advice = views.querySelector("section:last-child:not(:has(h3, table))");
  if (advice) views.prepend(advice, advice.previousElementSibling ?? "");
  advice?.classList.add("advice");
  for (const frame of views.querySelectorAll(".scroll")) {
    const headers = [...frame.querySelectorAll("th")];
    for (const header of headers) header.textContent = header.textContent.replaceAll("_", " ");
    const firstFigure = headers.findIndex((header, at) => at > 0 && header.matches(".number"));
    pinKeys(frame, Math.max(1, firstFigure));
  }
  return views;
}

/**
 * @param {Form} form
 * @returns {import("./main.js").Tool["show"]}
 */
function showing({ kind, introduction, fields, rareFields, renamed }) {
  const allFields = [...fields, ...rareFields];
  return (place, { module }) => {
    const activity = new Activity(module, { action: "Compute", keyOf: (field) => `${kind}.${renamed[field] ?? field}` });
    const results = html("div", { class: `results ${kind}` });
    const compute = html("button", { type: "button" }, ["Compute"]);
    const controls = html("div", { class: "controls" }, [...fields.map(control), compute, activity.status]);
    const more = html("details", {}, [html("summary", {}, ["More options"]), html("div", { class: "controls" }, rareFields.map(control))]);
    more.hidden = rareFields.length === 0;
    more.open = rareFields.some(valueOf);
    place.append(remark(introduction), formPicker(kind, fields.slice(0, 2)), controls, more, activity.messages, results);

    /** @param {boolean} isAsked */
    async function update(isAsked) {
      const form = filledIn(allFields);
      const reply = await activity.perform({ kind, form }, isAsked);
      if (reply.value === undefined) return;
      results.replaceChildren(viewsOf(reply.value));
      markStale(results, false);
    }

    const ask = followQuestion(results, () => allFields.map(valueOf), { outdate: () => activity.outdate(results), update });
    compute.addEventListener("click", ask);
    place.addEventListener("keydown", ({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && ask());
    update(false);
  };
}

export const showEquity = showing(EQUITY);
export const showBid = showing(BID);
