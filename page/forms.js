// Small forms for poker equity and a preference bid. `bindings/wasm/src/forms.rs` reads their fields.

import { html, remark } from "../src/output/report/page/dom.js";
import { Activity, fromEngine, markStale } from "./activity.js";
import { control, filledIn, followQuestion, named, valueOf } from "./fields.js";

/**
 * @typedef {object} Form
 * @property {"equity" | "bid"} kind
 * @property {string} introduction
 * @property {import("./fields.js").Field[]} fields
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
};

/** @type {Form} */
const BID = {
  kind: "bid",
  introduction: "Should a preference hand bid for the talon? Give ten cards as four groups in the order ♠ ♣ ♦ ♥, or with suit signs.",
  fields: [
    { key: "bid.hand", label: "hand", usual: "A7 AJ9 10 AKJ8" },
    { key: "bid.seen", label: "cards seen elsewhere", hint: "e.g. ♥7 ♦AK" },
    { key: "bid.system", label: "scoring", usual: "sochi", options: named(["sochi", "leningrad", "rostov", "sochi_undivided"]) },
    { key: "bid.players", label: "players", usual: "4", options: named(["3", "4"]) },
    { key: "bid.pass-tricks", label: "tricks in an all-pass", hint: "played out if empty" },
    { key: "bid.seat", label: "seat", options: [["", "each of the three"], ["first", "first hand"], ["second", "second hand"], ["third", "third hand"]] },
  ],
};

/**
 * @param {Form} form
 * @returns {import("./main.js").Tool["show"]}
 */
function showing({ kind, introduction, fields }) {
  return (place, { module }) => {
    const [activity, results] = [new Activity(module, "Compute"), html("div", { class: `results ${kind}` })];
    const compute = html("button", { type: "button" }, ["Compute"]);
    const controls = html("div", { class: "controls" }, [...fields.map(control), compute, activity.status]);
    place.append(remark(introduction), controls, activity.messages, results);

    /** @param {boolean} isAsked */
    async function update(isAsked) {
      const form = filledIn(fields);
      const reply = await activity.perform({ kind, form }, isAsked);
      if (reply.value === undefined) return;
      const views = fromEngine(reply.value);
      // The advice is printed last, where a terminal shows it. A page is read from the top.
      views.prepend(...views.querySelectorAll("section:last-child:not(:has(h3, table))"));
      results.replaceChildren(views);
      markStale(results, false);
    }

    const outdate = () => {
      activity.drop();
      markStale(results, true);
    };
    const ask = followQuestion(results, () => fields.map(valueOf), { outdate, update });
    compute.addEventListener("click", ask);
    controls.addEventListener("keydown", ({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && ask());
    update(false);
  };
}

export const showEquity = showing(EQUITY);
export const showBid = showing(BID);
