// Special deals in preference: fresh deals as cards, and how often they give a clean game.

import { address } from "../src/output/report/page/address.js";
import { zonesOf } from "../src/output/report/page/cards.js";
import { html, remark } from "../src/output/report/page/dom.js";
import { inPercent } from "../src/output/report/page/percent.js";
import { pinKeys } from "../src/output/report/page/pinned.js";
import { showTable } from "../src/output/report/page/table.js";
import { Activity, dataOf, fromEngine, markStale } from "./activity.js";
import { bundledText, NO_CLAIMS } from "./engine.js";
import { control, followQuestion, named, valueOf } from "./fields.js";

/** @type {Record<string, string>} */
const KINDS = {
  standard: "An honest shuffle: every deal is as likely as any other.",
  oblique: "Each hand has a suit of five cards or more.",
  skewed: "Each hand lacks a suit that both the others hold.",
  balanced: "Each hand has at least two cards of every suit.",
  average: "No hand is worth more than five tricks, so nobody has a clean game.",
  bad: "No hand is worth more than two and a half tricks.",
};
/** @type {Record<string, string>} */
const TALONS = {
  any: "The talon is any two cards.",
  two_aces: "The talon is two aces.",
  two_sevens: "The talon is two sevens.",
  marriage: "The talon is the king and queen of one suit.",
};

const KIND = { key: "deals.kind", label: "kind of deal", usual: "standard", options: named(Object.keys(KINDS)) };
const TALON = { key: "deals.talon", label: "talon", usual: "any", options: named(Object.keys(TALONS)) };
const GENERATOR = { key: "deals.rng", label: "random generator", usual: "xoshiro", options: named(["xoshiro", "chacha"]) };
const COUNT = { key: "deals.count", label: "number of deals", usual: "100000", hint: "100000" };
const SEED = { key: "deals.seed", label: "seed", usual: "1", hint: "1" };

const TABLE = "clean_games";
/** @type {Record<string, import("./fields.js").Field>} */
const BY_ENGINE_NAME = { "set.kind": KIND, "set.talon_kind": TALON, rng: GENERATOR, samples: COUNT, seed: SEED };
const DEALS_AT_A_TIME = 200;
/** Milliseconds that a deal stays while they come by themselves. */
const DEAL_TIME = 1500;

/** @returns {string} */
function freshSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

/**
 * @param {import("./engine.js").Bundled[]} catalogue
 * @param {Record<string, string>} settings
 * @returns {import("./engine.js").Work}
 */
function workOf(catalogue, settings) {
  return {
    name: "special_deals",
    text: bundledText(catalogue, "special_deals.toml") ?? "",
    files: {},
    set: [["kind", valueOf(KIND)], ["talon_kind", valueOf(TALON)]],
    settings: { rng: valueOf(GENERATOR), ...settings },
    only: TABLE,
  };
}

/**
 * @param {HTMLElement} place
 * @param {import("./main.js").Loaded} loaded
 */
function showCards(place, { module, catalogue }) {
  const activity = new Activity(module, { action: "Next deal", keyOf: () => undefined });
  const [zones, counter] = [html("div", { class: "zones" }), html("output", { class: "muted" })];
  const next = html("button", { type: "button" }, ["Next deal"]);
  const goesOn = html("input", { type: "checkbox" });
  /** @type {HTMLElement[][]} */
  let waiting = [];
  let [dealt, isDrawing] = [0, false];

  /** @param {boolean} isAsked */
  async function deal(isAsked) {
    if (waiting.length === 0) {
      isDrawing = true;
      const work = workOf(catalogue, { seed: freshSeed() });
      const { value } = await activity.perform({ kind: "deals", work, count: DEALS_AT_A_TIME }, isAsked);
      /** @type {import("../src/output/report/page/gallery.js").Gallery | undefined} */
      const gallery = value && JSON.parse(value);
      isDrawing = false;
      const point = gallery?.points[0];
      if (gallery && !point) zones.replaceChildren(remark("There is no such deal."));
      if (!gallery || !point) return;
      waiting = point.deals[gallery.generator].map((own) => zonesOf(point, own));
      activity.drop();
    }
    zones.replaceChildren(...(waiting.pop() ?? []));
    markStale(zones, false);
    counter.textContent = `Deal ${++dealt}`;
  }

  next.addEventListener("click", () => deal(true));
  setInterval(() => goesOn.checked && !isDrawing && zones.offsetParent && deal(true), DEAL_TIME);
  const outdate = () => {
    [waiting, dealt] = [[], 0];
    activity.outdate(zones);
  };
  const controls = html("div", { class: "controls" }, [next, html("label", { class: "switch" }, [goesOn, "keep dealing"]), counter, activity.status]);
  place.append(html("div", { class: "box" }, [activity.messages, zones, controls]));
  followQuestion(zones, () => [KIND, TALON, GENERATOR].map(valueOf), { outdate, update: deal });
  deal(false);
}

/**
 * The two as one table, so that the report's chart sets them side by side.
 * @param {import("../src/output/report/page/model.js").Table} sample
 * @param {import("../src/output/report/page/model.js").Table} exact
 * @returns {{ table: import("../src/output/report/page/model.js").Table, lines: string[][] }}
 */
function sideBySide(sample, exact) {
  const last = exact.dimensions.length - 1;
  const tricks = exact.dimensions[last];
  const rowFor = (/** @type {import("../src/output/report/page/model.js").Table} */ table, /** @type {string} */ key) =>
    table.rows.find((row) => table.dimensions[last].values[row.keys[last]] === key);
  const pairs = tricks.values.map((key) => [rowFor(sample, key), rowFor(exact, key)]);
  const rows = pairs.flatMap((pair, key) => pair.flatMap((row, source) => (row ? [{ ...row, keys: [key, source] }] : [])));
  /** @type {import("../src/output/report/page/model.js").Dimension} */
  const sources = { name: "from", role: "name", isNumeric: false, values: ["this sample", "exact"] };
  const lines = pairs.map(([sampled, counted], key) => [
    tricks.values[key],
    counted?.brief ?? "0%",
    sampled?.figures[sample.figures.indexOf("probability")] ?? "0%",
    sampled?.figures[sample.figures.indexOf("95% interval")] ?? "",
    counted?.published?.text ?? "",
    counted?.published?.verdict ?? "",
  ]);
  const swept = exact.dimensions.slice(0, last).map(({ name, values }) => `${name} = ${values[0]}`);
  const heading = { ...exact.heading, parameters: [...swept, ...exact.heading.parameters] };
  return { table: { ...exact, heading, dimensions: [tricks, sources], pivot: 1, rows }, lines };
}

/**
 * @param {HTMLElement} sample
 * @param {HTMLElement} exact
 * @param {HTMLElement} results
 */
function showComparison(sample, exact, results) {
  // The article gives percentages, so ours are too.
  const { table, lines } = sideBySide(inPercent(dataOf(sample)), inPercent(dataOf(exact)));
  const hasPublished = lines.some((line) => line[4]);
  const columns = hasPublished ? 6 : 4;
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ line) =>
    html("tr", {}, line.slice(0, columns).map((text, at) => html(tag, { class: at % 5 === 0 ? undefined : "number" }, [text])));
  const figures = html("table", { class: "rates" }, [
    html("thead", {}, [row("th", ["tricks", "exact", "this sample", "95% interval", "published", "verdict"])]),
    html("tbody", {}, lines.reverse().map((line) => row("td", line))),
  ]);
  const links = [sample, exact].flatMap((own, at) => {
    const link = own.querySelector(".download");
    link?.replaceChildren(at === 0 ? "Sample as CSV" : "Exact table as CSV");
    return link ? [link, " "] : [];
  });
  const chart = html("div", { class: "chart-only" });
  const frame = html("div", { class: "scroll", tabindex: 0 }, [figures]);
  pinKeys(frame, 1);
  results.replaceChildren(
    html("div", { class: "panes" }, [chart, html("div", { class: "figures" }, [frame])]),
    remark(sample.querySelector(".provenance")?.textContent ?? ""),
    remark(
      hasPublished
        ? "Published by SmartPref in «Сдачи в преферансе: разбор вероятностей», from a million deals. The article does not define its weight of a hand, so a difference need not be its error."
        : "SmartPref's article publishes rates for standard deals with any talon, and none for these.",
    ),
    html("p", { class: "links" }, links),
  );
  showTable(chart, table, { scope: "deals.view", id: "", name: TABLE });
}

/** @type {import("./main.js").Tool["show"]} */
export function showGenerator(place, loaded) {
  const { module, catalogue } = loaded;
  const meaning = html("p", { class: "lead" });
  const explain = () => (meaning.textContent = `${KINDS[valueOf(KIND)] ?? ""} ${TALONS[valueOf(TALON)] ?? ""}`);
  const kinds = Object.entries(KINDS).flatMap(([kind, line]) => [html("dt", {}, [kind]), html("dd", {}, [line])]);
  place.append(html("div", { class: "controls" }, [KIND, TALON, GENERATOR].map(control)), meaning);
  address.follow(meaning, explain);
  explain();
  showCards(place, loaded);

  const activity = new Activity(module, { action: "Sample", keyOf: (field) => BY_ENGINE_NAME[field]?.key });
  const results = html("div", { class: "results" });
  const [again, afresh] = [html("button", { type: "button" }, ["Sample"]), html("button", { type: "button", class: "quiet" }, ["New seed"])];
  place.append(
    html("div", { class: "box" }, [
      html("h2", {}, ["Clean games: the tricks that the first hand has before the talon"]),
      html("div", { class: "controls" }, [control(COUNT), control(SEED), again, afresh, activity.status]),
      activity.messages,
      results,
    ]),
    html("details", { class: "box" }, [html("summary", {}, ["The kinds of deal"]), html("dl", {}, kinds)]),
  );

  /** @param {boolean} isAsked */
  async function update(isAsked) {
    const [samples, seed] = [COUNT, SEED].map((field) => valueOf(field).trim() || field.usual);
    const work = workOf(catalogue, { method: "sample", samples, seed });
    if (!isAsked && !(await activity.plan(work)).isQuick) return;
    const isPublished = valueOf(KIND) === KIND.usual && valueOf(TALON) === TALON.usual;
    const text = bundledText(catalogue, "clean_games_published.csv") ?? "";
    /** @type {import("./engine.js").Claims} */
    const claims = isPublished ? { kind: "pasted", table: TABLE, text, keys: "samples = 3_000_000" } : NO_CLAIMS;
    const exact = await activity.perform({ kind: "run", work: workOf(catalogue, { method: "exact" }), claims }, isAsked);
    if (exact.value === undefined) return;
    const sample = await activity.perform({ kind: "run", work, claims: NO_CLAIMS }, isAsked);
    if (sample.value === undefined) return;
    showComparison(fromEngine(sample.value), fromEngine(exact.value), results);
    markStale(results, false);
  }

  const outdate = () => activity.outdate(results);
  const ask = followQuestion(results, () => [KIND, TALON, GENERATOR, COUNT, SEED].map(valueOf), { outdate, update });
  again.addEventListener("click", ask);
  afresh.addEventListener("click", () => {
    address.change({ [SEED.key]: freshSeed() });
    ask();
  });
  update(false);
}
