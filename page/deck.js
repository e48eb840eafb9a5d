// A form for a deck list: tick the lands and the cards that are wanted, and get their odds by turn.

import { address } from "../src/output/report/page/address.js";
import { html, remark } from "../src/output/report/page/dom.js";
import { inPercent } from "../src/output/report/page/percent.js";
import { showTable } from "../src/output/report/page/table.js";
import { Activity, dataOf, fromEngine, markStale } from "./activity.js";
import { Attached } from "./attached.js";
import scenario from "./by_turn.toml";
import { isReplaced } from "./edits.js";
import { NO_CLAIMS } from "./engine.js";
import { checkbox, control, followQuestion, named, valueOf } from "./fields.js";
import { formPicker } from "./picker.js";
import sample from "./sample_deck.txt";

/** @typedef {{ name: string, copies: number, groups: string[] }} Card */
/** @typedef {import("./fields.js").Field} Field */

/** The scenario's name for the list. */
const FILE = "deck list";
/** More different cards than this are no combination that a player waits for, and take long to count. */
const MOST_IN_COMBINATION = 6;

/** @type {Field} */
const LIST = { key: "deck.list", label: "deck list", usual: sample, hint: "4 Lightning Bolt", lines: 7 };
/** @type {Field} */
const HAND = { key: "deck.hand", label: "opening hand", usual: "7", options: named(["3", "4", "5", "6", "7", "8", "9", "10"]) };
/** @type {Field} */
const FIRST_DRAW = { key: "deck.first-draw", label: "on the first turn", usual: "2", options: [["2", "no draw (on the play)"], ["1", "a draw (on the draw)"]] };
/** @type {Field} */
const TURNS = { key: "deck.turns", label: "turns", usual: "10", options: named(["5", "10", "15", "20", "30"]) };

/**
 * @param {Card} card
 * @returns {Field} It starts ticked if the list has the card under such a heading.
 */
function landField({ name, groups }) {
  const isListedSo = groups.some((group) => /^(\w+_)?lands?$/.test(group) && !group.startsWith("non"));
  return { key: `deck.land.${name}`, label: `${name} is a land`, usual: isListedSo ? "true" : "" };
}

/**
 * @param {Card} card
 * @returns {Field}
 */
function wantedField({ name }) {
  return { key: `deck.wanted.${name}`, label: `${name} is wanted` };
}

/**
 * @param {Card[]} cards
 * @returns {HTMLElement}
 */
function tickList(cards) {
  const tick = (/** @type {Field} */ field) => html("td", {}, [html("label", {}, [checkbox(field)])]);
  const row = (/** @type {Card} */ card) => html("tr", {}, [tick(landField(card)), tick(wantedField(card)), html("th", {}, [`${card.copies} ${card.name}`])]);
  const header = html("tr", {}, ["land", "wanted", "card"].map((text) => html("th", {}, [text])));
  return html("div", { class: "scroll" }, [html("table", {}, [html("thead", {}, [header]), html("tbody", {}, cards.map(row))])]);
}

/**
 * @param {Card[]} lands
 * @param {Card[]} wanted
 * @returns {string[]} the tables of the scenario that these ticks give a meaning
 */
function tablesFor(lands, wanted) {
  const tables = [
    wanted.length > 0 && "wanted",
    wanted.length > 1 && wanted.length <= MOST_IN_COMBINATION && "each_wanted",
    lands.length > 0 && "lands",
    lands.length > 0 && wanted.length > 0 && "both",
  ];
  return tables.filter((table) => table !== false);
}

/**
 * @param {Card[]} cards
 * @returns {number}
 */
function copies(cards) {
  return cards.reduce((sum, card) => sum + card.copies, 0);
}

/**
 * @param {Card[]} lands
 * @param {Card[]} wanted
 * @returns {HTMLElement}
 */
function summary(lands, wanted) {
  const sentences = [
    `Lands: ${copies(lands)}. Wanted cards: ${copies(wanted)}.`,
    lands.length + wanted.length === 0 ? "Tick some to get their odds." : "You draw one card a turn, and take no mulligan.",
    wanted.length > MOST_IN_COMBINATION && `Tick at most ${MOST_IN_COMBINATION} wanted cards to get the odds of having one of each.`,
  ];
  return html("p", {}, [sentences.filter(Boolean).join(" ")]);
}

/**
 * @param {Element} place
 * @param {string} name
 * @param {HTMLElement} results of that table
 * @param {string[]} parameters what a picture of it should say of the deck
 */
function showOdds(place, name, results, parameters) {
  const [content, table] = [html("div"), inPercent(dataOf(results))];
  const [, title] = table.heading.title.split(": ");
  const header = html("header", {}, [html("h3", {}, [title]), results.querySelector(".download") ?? undefined]);
  place.append(html("article", { class: "box" }, [header, content, remark(results.querySelector(".exact") ? "" : "Sampled.")]));
  showTable(content, { ...table, heading: { ...table.heading, parameters } }, { scope: "deck.view", id: "", name });
}

/** @type {import("./main.js").Tool["show"]} */
export function showDeck(place, { module }) {
  const activity = new Activity(module, { action: "Compute", keyOf: (field) => (field === `file.${FILE}` ? LIST.key : undefined) });
  const [ticks, results] = [html("div", { class: "ticks" }), html("div", { class: "results" })];
  const compute = html("button", { type: "button" }, ["Compute"]);
  const controls = html("div", { class: "controls" }, [...[LIST, HAND, FIRST_DRAW, TURNS].map(control), compute, activity.status]);
  place.append(
    remark("Paste a list as your deck builder exports it. Then tick the lands, or the cards that you want to draw."),
    formPicker("deck", [LIST]),
    html("div", { class: "workbench" }, [html("div", {}, [controls, ticks]), html("div", {}, [activity.messages, results])]),
  );
  /** The list whose cards are there to be ticked. */
  let listed = "";
  const attached = new Attached(ticks, ["deck.land.", "deck.wanted."]);

  /** @param {boolean} isAsked */
  async function update(isAsked) {
    const list = valueOf(LIST);
    const work = { name: "deck", text: scenario, files: { [FILE]: list }, set: [], settings: {} };
    /** @type {Card[] | undefined} */
    const cards = (await activity.perform({ kind: "cards", work }, isAsked)).value;
    if (!cards) return;
    const { change } = attached.follow(cards.map(({ name }) => name), !isReplaced(listed, list));
    if (Object.keys(change).length > 0) address.change(change);
    if (list !== listed) ticks.replaceChildren(tickList(cards));
    listed = list;
    markStale(ticks, false);

    const [lands, wanted] = [landField, wantedField].map((field) => cards.filter((card) => valueOf(field(card)) !== ""));
    const namesOf = (/** @type {Card[]} */ own) => own.map(({ name }) => name).join("; ");
    const set = Object.entries({
      turn: `1..${valueOf(TURNS)}`,
      opening_hand: valueOf(HAND),
      first_turn_with_a_draw: valueOf(FIRST_DRAW),
      lands: namesOf(lands),
      wanted: namesOf(wanted),
    });
    const tables = new Map();
    for (const only of tablesFor(lands, wanted)) {
      const { value } = await activity.perform({ kind: "run", work: { ...work, set, only }, claims: NO_CLAIMS }, isAsked);
      if (value === undefined) return;
      tables.set(only, fromEngine(value));
    }
    const parameters = [
      `cards = ${copies(cards)}`,
      `lands = ${copies(lands)}`,
      `opening hand = ${valueOf(HAND)}`,
      `first draw = turn ${valueOf(FIRST_DRAW)}`,
      ...wanted.map((card) => `wanted = ${card.copies} ${card.name}`),
    ];
    results.replaceChildren(summary(lands, wanted));
    for (const [name, table] of tables) showOdds(results, name, table, parameters);
    markStale(results, false);
  }

  const outdate = () => {
    activity.outdate(results);
    markStale(ticks, valueOf(LIST) !== listed);
  };
  const question = () => address.under("deck.").filter(([name]) => !name.startsWith("view"));
  compute.addEventListener("click", followQuestion(results, question, { outdate, update }));
  update(false);
}
