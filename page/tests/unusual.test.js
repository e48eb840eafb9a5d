// Reports of scenarios that are large, odd or hostile.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertChartsAreFinite, attributesOf, cellsOf, dealodds, downloaded, folder, hashOf, IS_FIREFOX, open, saved, tableOf } from "./support.js";

function report(t, name, scenario, { status = 0 } = {}) {
  writeFileSync(join(folder, `${name}.toml`), scenario);
  const write = () => dealodds("report", `${name}.toml`, "--out", name, "--quiet");
  if (status === 0) write();
  else assert.throws(write, { status });
  return open(t, name);
}

test("169 × 169 is a heat map whose cells can be read, and its long CSV file downloads whole", async (t) => {
  const page = await report(t, "square", `
    deck = "poker"
    deal = { hero = 2, villain = 2 }
    [[table]]
    name = "lead"
    by = { hand = "starting_hand(hero)", against = "starting_hand(villain)" }
    values = { points = "E(hcp(hero) - hcp(villain))" }
    pivot = "against"`);
  const cells = page.locator("rect.cells");
  const { width, height } = await cells.boundingBox();
  await cells.click({ position: { x: (168.5 * width) / 169, y: (0.5 * height) / 169 } });
  assert.equal(await page.locator(".charts output").textContent(), "AA, 22: 8");
  const green = async (column, line) => Number((await page.locator(`.heatmap path[d*="M${column} ${line}h"]`).getAttribute("fill")).split(",")[1]);
  assert.ok((await green(168, 0)) > (await green(0, 0)) && (await green(0, 0)) > (await green(0, 168)));

  const bytes = await downloaded(page.getByText("Download CSV"));
  dealodds("run", "square.toml", "--out", "square", "--quiet");
  assert.ok(bytes.equals(readFileSync(join(folder, "square/square/lead.csv"))));
});

test("a sampled value and an estimated figure each show their interval", async (t) => {
  const page = await report(t, "sampled", `
    deck = "poker"
    deal = { hand = 5 }
    run = { method = "sample", samples = 10_000 }
    [[table]]
    name = "chances"
    values = { ace = "P(len(hand & aces) > 0)", pair = "P(category(hand) == 'pair')" }
    [[claim]]
    name = "ace"
    value = "P(len(hand & aces) > 0)"
    published = "34.1%"
    samples = 2_500`);
  assert.equal(await page.locator(".bars .whisker").count(), 2);
  const length = (part) => page.locator(`.claim .whisker.${part}`).evaluate((path) => path.getBBox().width);
  // A quarter of the trials give twice the error.
  assert.ok(Math.abs((await length("published")) / (await length("computed")) - 2) < 0.1);
});

test("users' text stays text", async (t) => {
  const text = "</script><img src=x onerror=alert(1)><!--<script> & \"'";
  const quoted = JSON.stringify(text);
  const page = await report(t, "a&b #1", `
    title = ${quoted}
    deck = "poker"
    deal = { __proto__ = "{if p == 'plain' then 2 else 1}" }
    params = { p = [${quoted}, "plain"] }
    [[table]]
    name = "t"
    title = ${quoted}
    by = { ${quoted} = "if len(__proto__ & aces) > 0 then p else 'none'" }
    [[claim]]
    name = ${quoted}
    value = "1"
    published = "2"
    correct = "1"
    note = ${quoted}
    source = ${quoted}`);
  assert.equal(await page.locator("h1").textContent(), text);
  assert.equal(await page.locator(".table option").first().textContent(), text);
  assert.deepEqual((await cellsOf(page.locator(".table"))).map((row) => row[0]), [text, text, "none"]);
  assert.equal(await page.locator("img").count(), 0);
  await page.locator("#overview .group a").click();
  assert.equal(await page.locator(".scenario:focus").count(), 1);
});

test("gaps, constants, words and extreme numbers are drawn or left out, never drawn wrong", async (t) => {
  const page = await report(t, "odd", `
    deck = { cards = { land = 2, spell = 3 } }
    deal = { hand = 2 }
    given = "len(hand & land) >= least"
    params = { least = [1, 3], n = { from = -2, to = 2 }, far = { from = 1, to = 3000 } }
    [[table]]
    name = "lands"
    by = { held = "len(hand & land)" }
    [[table]]
    name = "gap"
    values = { inverse = "1 / n" }
    [[table]]
    name = "flat"
    values = { zero = "0 * n", almost = "1 + n / 10^17" }
    [[table]]
    name = "extreme"
    values = { huge = "10^400", large = "10^308", tiny = "1 / 10^320", below = "-(10^308)" }
    [[table]]
    name = "words"
    values = { truth = "n > 0" }
    [[table]]
    name = "long"
    values = { square = "far^2" }`);
  await assertChartsAreFinite(page);
  const gap = tableOf(page, "odd", "gap");
  assert.deepEqual((await cellsOf(gap)).map((row) => row[2]), ["value", "-0.5", "-1", "undefined", "1", "0.5"]);
  assert.equal(await gap.locator("polyline").count(), 2);
  assert.equal(await tableOf(page, "odd", "words").locator("svg").count(), 0);
  assert.match(await tableOf(page, "odd", "long").textContent(), /These are 1000 of 3000 rows/);

  assert.ok((await attributesOf(page.locator(".card"), "data-card")).includes("land"));
  await page.locator(".gallery select[name=least]").selectOption("3");
  assert.equal(await page.getByText("No deal meets the condition here.").count(), 2);
  assert.ok(await page.getByRole("button", { name: "Next deal" }).isDisabled());
});

test("a chart suggests nothing that the figures do not say", async (t) => {
  writeFileSync(join(folder, "bounds.csv"), "held,published\n0,< 70%\n1,29.9%\n4,0\n");
  writeFileSync(join(folder, "cells.csv"), "high,low,published\n14,2,0.2%\n");
  const page = await report(t, "fair", `
    deck = "poker"
    deal = { hand = 5 }
    [[table]]
    name = "holes"
    by = { points = "points(hand, 'A=50 K=1')" }
    [[table]]
    name = "aces"
    by = { held = "len(hand & aces)" }
    [[table]]
    name = "map"
    by = { high = "max(c in hand: rank(c))", low = "min(c in hand: rank(c))" }
    [[table]]
    name = "rough"
    run = { method = "sample", samples = 100 }
    values = { mean = "E(hcp(hand))", flat = "E(max(len(hand & aces), 4))" }
    [[claim]]
    name = "bounds"
    table = "aces"
    file = "bounds.csv"
    [[claim]]
    name = "cells"
    table = "map"
    file = "cells.csv"`, { status: 1 });
  const count = (table, part) => tableOf(page, "fair", table).locator(part).count();
  assert.deepEqual([await count("holes", "polyline"), await count("holes", "rect.bar")], [0, 19]);
  assert.equal(await count("aces", "path.published"), 1);
  assert.equal(await count("map", "rect.off"), 1);
  assert.match(await tableOf(page, "fair", "rough").locator("figure").textContent(), /with an unknown error: flat$/);
});

test("a wrong figure is marked in its table and its chart, however it is given", async (t) => {
  writeFileSync(join(folder, "counts.csv"), "held,published\n1,800000\n2,103776\n");
  writeFileSync(join(folder, "rarity.csv"), "held,published\n3,500\n");
  const table = (name) => `[[table]]\nname = "${name}"\nby = { held = "len(hand & ${name})" }`;
  const page = await report(t, "marked", `
    deck = "poker"
    deal = { hand = 5 }
    params = { n = [1, 2, 3], spare = 0 }
    ${["aces", "kings", "queens", "jacks"].map(table).join("\n")}
    [[table]]
    name = "least"
    values = { chance = "P(len(hand & aces) >= n + spare)" }
    [[claim]]
    name = "counts"
    table = "aces"
    file = "counts.csv"
    column = "count"
    [[claim]]
    name = "rarity"
    table = "kings"
    file = "rarity.csv"
    column = "one_in"
    [[claim]]
    name = "one_row"
    value = "P(len(hand & queens) == 2)"
    published = "5.0%"
    [[claim]]
    name = "one_value"
    value = "P(len(hand & aces) >= n+spare)"
    at = { n = 2 }
    published = "5.0%"
    [[claim]]
    name = "other_parameter"
    value = "P(len(hand & aces) >= n + spare)"
    at = { n = 1, spare = 1 }
    published = "9.0%"
    [[claim]]
    name = "other_condition"
    given = "len(hand & kings) == 0"
    value = "P(len(hand & jacks) == 2)"
    published = "9.0%"`, { status: 1 });
  const expected = { aces: [["1", "800000"]], kings: [["3", "500"]], queens: [["2", "5.0%"]], least: [["2", "5.0%"]], jacks: [] };
  for (const [name, wrong] of Object.entries(expected)) {
    const own = tableOf(page, "marked", name);
    const failed = (await cellsOf(own)).filter((row) => row.at(-1).endsWith("FAILED"));
    assert.deepEqual(failed.map((row) => [row[0], row.at(-2)]), wrong, name);
    assert.equal(await own.locator("path.published.off").count(), wrong.length, name);
  }

  // The right count stands on the top of its column.
  const aces = tableOf(page, "marked", "aces");
  const [mark, column] = [await aces.locator("path.published:not(.off)").boundingBox(), await aces.locator(".bar").nth(2).boundingBox()];
  assert.ok(Math.abs(mark.y + mark.height / 2 - column.y) < 1);
});

const HIGH_CARD = `# Fold and lose 1, or call and play for 2.
# Your card must be <b>higher</b>.
#
# The dealer shows one card.
title = "High card"
deck = { cards = { one = 2, two = 2, three = 2 } }
params = { loss = [1, 2], prize = 2 }
[deal]
mine = 1
up = 1
hole = { size = 1, hidden = true }
move = { choose = "['fold', 'call']", maximize = "gain" }
[let]
"pips(cards)" = "points(cards, 'one=1 two=2 three=3')"
gain = "if move == 'fold' then -loss else if 2 * pips(mine) > pips(up + hole) then prize else -2"
[[table]]
name = "chart"
strategy = "move"
by = { held = "pips(mine)", shown = "pips(up)" }
pivot = "shown"
[[table]]
name = "options"
strategy = "move"
by = { held = "pips(mine)" }
[[table]]
name = "gains"
by = { gain = "gain" }`;

const backgrounds = (cells) => cells.evaluateAll((all) => all.map((cell) => [cell.textContent, getComputedStyle(cell).background]));

test("the opening comment is the description, a strategy is a coloured chart, and the best option is marked", async (t) => {
  const page = await report(t, "high", HIGH_CARD);
  const description = ["Fold and lose 1, or call and play for 2. Your card must be <b>higher</b>.", "The dealer shows one card."];
  assert.deepEqual(await page.locator(".description").allTextContents(), description);

  const chart = tableOf(page, "high", "chart");
  await chart.locator("select[name=loss]").selectOption("(all)");
  const cells = await backgrounds(chart.locator("td"));
  const kinds = [new Set(cells.map(([text]) => text)), new Set(cells.map(([, colour]) => colour)), new Set(cells.map(String))];
  assert.deepEqual(kinds.map((kind) => kind.size), [3, 3, 3]);

  const options = tableOf(page, "high", "options");
  assert.deepEqual((await cellsOf(options)).slice(1).map((row) => row[1]), ["fold", "call", "call", "fold", "call", "fold"]);
  assert.deepEqual(await options.locator("tr:has(.option) th.best:nth-child(2)").allTextContents(), ["fold", "call", "call"]);
});

test("a table is sorted by a click on a header, and the address keeps that", async (t) => {
  const page = await report(t, "sorted", HIGH_CARD);
  const gains = async (own) => (await cellsOf(tableOf(own, "sorted", "gains"))).slice(1).map((row) => Number(row[2]));
  const before = await gains(page);
  await tableOf(page, "sorted", "gains").getByRole("button", { name: "probability" }).click();
  assert.deepEqual(await gains(page), before.toSorted((a, b) => b - a));
  assert.notDeepEqual(await gains(page), before);
  assert.deepEqual(await gains(await open(t, "sorted", {}, await hashOf(page))), await gains(page));
});

test("a saved picture has its title and its parameters, in it and in its name", async (t) => {
  const page = await report(t, "pictured", HIGH_CARD);
  const save = (name) => saved(tableOf(page, "pictured", name).getByRole("button", { name: "SVG" }));
  const [first, chart] = [await save("gains"), await save("chart")];
  await tableOf(page, "pictured", "gains").locator("select[name=loss]").selectOption("2");
  const second = await save("gains");
  assert.deepEqual([first, second, chart].map(({ name }) => name), [
    "pictured-gains-probability-loss=1-prize=2.svg",
    "pictured-gains-probability-loss=2-prize=2.svg",
    "pictured-chart-loss=1-prize=2.svg",
  ]);
  assert.match(String(second.bytes), />High card: gains<\/text>.*>loss = 2, prize = 2<\/text>/);
  assert.equal(String(chart.bytes).match(/<rect [^>]*\/><text [^>]*>(fold|call)</g).length, 9);
});

test("one table can be printed alone, with its numbers in one piece", { skip: IS_FIREFOX && "it cannot be made to lay out for print" }, async (t) => {
  const page = await report(t, "printed", `deck = "bridge"\ndeal.hand = 13\ndeal.other = 13
    [[table]]
    name = "wide"
    by = { a_long_name_for_the_number_of_aces = "len(hand & aces)", thousands = "1000 * len(hand & kings)" }
    [[table]]
    name = "other"
    values = "1"`);
  await page.evaluate(() => (globalThis.print = () => dispatchEvent(new Event("beforeprint"))));
  await tableOf(page, "printed", "wide").getByRole("button", { name: "Print" }).click();
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 400, height: 800 });
  const shown = () => page.locator("h1, h2, h3, .gallery, footer, .printed-title").filter({ visible: true }).allTextContents();
  assert.deepEqual(await shown(), ["wide", "printed: wide"]);
  const lines = await page.locator(".on-paper tbody :is(td, th):visible").evaluateAll((cells) => cells.map((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return new Set([...range.getClientRects()].map(({ y }) => Math.round(y))).size;
  }));
  assert.deepEqual([lines.length >= 100, new Set(lines)], [true, new Set([1])]);
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.ok((await shown()).includes("other"));
});

test("a grid shows each published figure, and a claim about a negative key marks its row", async (t) => {
  writeFileSync(join(folder, "grid.csv"), "held,1,2\n0,92.3%,85.0%\n1,7.7%,41.5%\n");
  const page = await report(t, "figures", `
    deck = "poker"
    params.n = [1, 2]
    deal.hand = "{n}"
    let.diff = "len(hand & aces) - len(hand & kings)"
    table = [{ name = "grid", by = { held = "len(hand & aces)" }, pivot = "n" }, { name = "diffs", by = "diff" }]
    claim = [
      { name = "grid", table = "grid", file = "grid.csv" },
      { name = "fewer", value = "P(diff == -1)", at = { n = 1 }, published = "1/13" },
    ]`, { status: 1 });
  assert.deepEqual(await tableOf(page, "figures", "grid").locator("td small:visible").allInnerTexts(), ["92.3%", "≈ 85.0%", "7.7%", "41.5%"]);
  assert.deepEqual((await cellsOf(tableOf(page, "figures", "diffs"))).map((row) => row.at(-1)), ["verdict", "confirmed", "", ""]);
  assert.match(await page.locator(".verdicts .verdict").first().textContent(), /FAILED/);
});

test("a link to an example deal opens it", async (t) => {
  const page = await report(t, "linked", HIGH_CARD);
  await page.getByText("Example deals").click();
  for (let deal = 1; deal < 3; deal++) await page.getByRole("button", { name: "Next deal" }).click();
  await page.getByRole("link", { name: "A link to this deal" }).click();
  const sent = await open(t, "linked", { viewport: { width: 1200, height: 400 } }, await hashOf(page));
  assert.ok(await sent.getByText("Deal 3 of").isVisible());
  assert.ok((await sent.locator(".gallery").boundingBox()).y < 50);
  assert.deepEqual(await attributesOf(sent.locator(".card"), "data-card"), await attributesOf(page.locator(".card"), "data-card"));
});

test("the options of a choice are sorted by their value, with the best marked", async (t) => {
  const scenario = (aim) => `deck = "poker"
    deal = { hand = "2c 9d Kh Ks", keep = { choose = "subsets(hand, 1)", ${aim} = "rank(keep)" } }
    [[table]]
    name = "t"
    deal = { hand = "2c 9d Kh Ks", keep = { choose = "subsets(hand, 1)" } }
    by = "keep"
    values = { mean = "E(rank(keep))" }`;
  for (const [aim, order, best] of [["maximize", "13 13 9 2", ["Kh", "Ks"]], ["minimize", "2 9 13 13", ["2c"]]]) {
    const table = (await report(t, aim, scenario(aim))).locator(".figures");
    assert.equal((await cellsOf(table)).slice(1).map((row) => row[2]).join(" "), order);
    assert.deepEqual((await table.locator("th.best:first-child").allTextContents()).sort(), best);
  }
});
