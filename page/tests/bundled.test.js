// The report of the bundled scenarios.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertChartsAreFinite, attributesOf, cellsOf, csvFiles, dealodds, downloaded, folder, hashOf, IS_FIREFOX, open, PROJECT, saved, tableOf } from "./support.js";

const SCENARIOS = join(PROJECT, "scenarios");
// With the checkpoints that `scripts/regenerate` has kept, nothing is computed again.
if (process.env.DEALODDS_KEEP) cpSync(process.env.DEALODDS_KEEP, join(folder, "all"), { recursive: true });
for (const command of ["run", "verify", "report"]) dealodds(command, SCENARIOS, "--out", "all", "--quiet");
const stored = (path) => readFileSync(join(folder, "all", path), "utf8");

test("it opens with what was verified and what was contradicted", async (t) => {
  const page = await open(t, "all");
  const verdicts = JSON.parse(dealodds("verify", SCENARIOS, "--out", "all", "--format", "json", "--quiet")).claims;
  const contradicted = verdicts.filter((claim) => claim.verdict === "contradicted");
  const lead = page.locator(".lead");
  const [all, verified] = [verdicts.length, verdicts.length - contradicted.length].map((count) => count.toLocaleString("en-US"));
  const counts = `${all}. Verified: ${verified}. Contradicted: ${contradicted.length}.`;
  assert.equal(await lead.textContent(), `Figures checked: ${counts}`);
  assert.ok((await lead.boundingBox()).y < 200);
  const listed = ["Erratum", "Difference of model"].flatMap((cause) => verdicts.filter((claim) => claim.note?.startsWith(cause)));
  assert.ok(contradicted.every((claim) => listed.includes(claim)) && listed.some((claim) => claim.verdict === "near"));
  assert.deepEqual(await page.locator("#overview .claim code").allTextContents(), listed.map((claim) => claim.claim));
});

test("every table of numbers has a chart, and every table a download with the bytes of its CSV file", async (t) => {
  const page = await open(t, "all");
  const files = Object.entries(await csvFiles(page));
  assert.ok(files.length >= 56);
  for (const [name, text] of files) assert.equal(text, stored(name.replace("-", "/")), name);
  // The tables without a chart have labels for values.
  const withoutChart = await attributesOf(page.locator(".table:not(:has(.charts svg)) .download"), "download");
  assert.deepEqual(withoutChart, ["best_play-chart.csv", "by_totals-doubling.csv", "by_totals-hitting.csv", "talon_situations-classes.csv"]);
  await assertChartsAreFinite(page);

  assert.equal(String(await downloaded(page.locator("#overview .download"))), stored("claims.csv"));
});

test("rare hands are bars on a log scale", async (t) => {
  const table = tableOf(await open(t, "all"), "nicknames", "categories");
  const widths = async () => (await attributesOf(table.locator(".bar"), "width")).map(Number);
  // High card, pair and royal flush.
  const [logs, [most, second, least]] = [await widths(), [1302540, 1098240, 4]];
  assert.ok(logs[9] > 5 && Math.abs((logs[0] - logs[1]) / (logs[0] - logs[9]) - Math.log(most / second) / Math.log(most / least)) < 1e-9);
  await table.getByLabel("log scale").uncheck();
  const plain = await widths();
  assert.ok(Math.abs(plain[1] / plain[0] - second / most) < 1e-9);
});

test("the X tables are lines, with the published figures on them", async (t) => {
  const table = tableOf(await open(t, "all"), "talon_tables", "break_even");
  assert.equal(await table.locator("polyline").count(), 4);
  assert.equal(await table.locator("path.published").count(), 44);
  assert.deepEqual(await attributesOf(table.locator(".disputed"), "title"), [
    "n = 8, N = 12, X: 4.49456; published 4.40, contradicted: known erratum",
  ]);
  await table.locator("select[name=n]").selectOption("5");
  assert.deepEqual((await cellsOf(table))[1], ["22", "X", "10.7451", "10.75", "confirmed"]);
  await table.locator("select[name=ten]").selectOption("rules");
  assert.equal(await table.locator("polyline").count(), 1);
  assert.equal(await table.locator("path.published").count(), 0);
});

test("special deals: the kind, the talon and the generator choose the table and the deals", async (t) => {
  const page = await open(t, "all");
  const gallery = page.locator("#scenario-special_deals .gallery");
  await gallery.locator("select[name=kind]").selectOption("oblique");
  await gallery.locator("select[name=talon_kind]").selectOption("two_aces");

  const rows = stored("special_deals/clean_games.csv").split("\n").filter((row) => row.startsWith("oblique,two_aces,"));
  const shown = (await cellsOf(tableOf(page, "special_deals", "clean_games"))).slice(1);
  assert.ok(rows.length > 5);
  assert.deepEqual(shown.map(([tricks, count]) => [tricks, count.replaceAll(",", "")]), rows.map((row) => row.split(",").slice(2, 4)));

  const zones = () =>
    gallery.locator(".cards").evaluateAll((all) => all.map((zone) => [...zone.children].map((card) => card.dataset.card).join(" ")));
  for (const generator of ["xoshiro", "chacha"]) {
    await gallery.locator("select[name=generator]").selectOption(generator);
    const flags = ["-n", "3", "--rng", generator, "--format", "json", "--set", "kind=oblique", "--set", "talon_kind=two_aces"];
    const { deals } = JSON.parse(dealodds("deal", join(SCENARIOS, "preference/special_deals.toml"), ...flags));
    assert.equal(deals.length, 3);
    for (const { south, west, east, talon } of deals) {
      assert.match(talon, /^A. A.$/);
      assert.deepEqual(await zones(), [south, west, east, talon]);
      await gallery.getByRole("button", { name: "Next deal" }).click();
    }
  }
  assert.equal(await gallery.getByRole("img", { name: /^A of / }).count(), 4);
});

test("every selector can show all its values at once", async (t) => {
  const page = await open(t, "all");
  await page.locator(".table select").evaluateAll((selects) => {
    for (const select of selects) {
      select.selectedIndex = select.length - 1;
      select.dispatchEvent(new Event("change"));
    }
  });
  assert.equal((await cellsOf(tableOf(page, "special_deals", "clean_games"))).length, 25);
  await assertChartsAreFinite(page);
});

test("on a phone nothing is wider than the screen", async (t) => {
  const page = await open(t, "all", { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
  const tops = await page.locator("#scenario-special_deals .cards").first().locator(".card").evaluateAll((cards) => cards.map((card) => card.offsetTop));
  assert.deepEqual([tops.length, new Set(tops).size], [10, 1]);
});

test("text is readable in light and in dark", { skip: IS_FIREFOX && "its driver cannot set the scheme" }, async (t) => {
  const luminance = (colour) => {
    const linear = (level) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = colour.match(/\d+/g).map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, "all", { colorScheme });
    const [paper, ...inks] = await page.evaluate(() => [
      getComputedStyle(document.documentElement).backgroundColor,
      ...["h1", ".muted", "a", ".agrees", ".contradicted"].map((part) => getComputedStyle(document.querySelector(part)).color),
      getComputedStyle(document.querySelector(".charts text")).fill,
    ]);
    assert.equal(luminance(paper) < 0.1, colorScheme === "dark");
    for (const ink of inks) {
      const [darker, lighter] = [luminance(ink), luminance(paper)].sort((a, b) => a - b);
      assert.ok((lighter + 0.05) / (darker + 0.05) >= 4.5, `${ink} on ${paper}`);
    }
  }
});

test("without scripts the verdicts and the tables still show", async (t) => {
  const page = await open(t, "all", { javaScriptEnabled: false });
  assert.ok(await page.locator(".lead").isVisible());
  assert.ok(await tableOf(page, "nicknames", "categories").getByText("1,302,540").isVisible());
});

test("the address holds the view, and every table has a link", async (t) => {
  const page = await open(t, "all");
  const table = (own) => tableOf(own, "special_deals", "clean_games");
  await table(page).locator("select[name=kind]").selectOption("skewed");
  await table(page).locator("select[name=talon_kind]").selectOption("(all)");
  await page.locator("#scenario-special_deals").getByRole("button", { name: "Next deal" }).click();
  await tableOf(page, "nicknames", "categories").getByLabel("log scale").uncheck();
  await table(page).locator("h3 a").click();
  const view = async (own) => [
    await cellsOf(table(own)),
    await attributesOf(own.locator("#scenario-special_deals .card"), "data-card"),
    await tableOf(own, "nicknames", "categories").getByLabel("log scale").isChecked(),
  ];

  const [sent, untouched] = [await open(t, "all", {}, await hashOf(page)), await open(t, "all")];
  assert.deepEqual(await view(sent), await view(page));
  const chosen = await view(page);
  (await view(untouched)).forEach((part, at) => assert.notDeepEqual(part, chosen[at]));
  assert.ok(Math.abs((await table(sent).boundingBox()).y) < 50);
  assert.equal(await page.locator(".table h3 a").count(), await page.locator(".table").count());
});

test("each known erratum links to its cell, or to its claim if no table has it", async (t) => {
  const page = await open(t, "all");
  const shown = await page.locator("#overview .claim").evaluateAll((claims) => claims.map((claim) => {
    claim.querySelector("a").click();
    const { x, y, width, height } = document.activeElement.getBoundingClientRect();
    const isInView = document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    const words = document.activeElement.title || document.activeElement.closest("tr").textContent;
    const [name, published] = [claim.querySelector("code").textContent, claim.cells[1].textContent];
    return { name, isInView, isCell: document.activeElement.matches("td.linked"), isItsFigure: words.includes(published) };
  }));
  assert.deepEqual(shown.filter(({ isInView, isItsFigure }) => !isInView || !isItsFigure), []);
  assert.deepEqual(shown.filter(({ name, isCell }) => name.includes("[") && !isCell), []);
});

test("labels are whole, inside their chart and apart from each other", async (t) => {
  for (const width of [1200, 380]) {
    const page = await open(t, "all", { viewport: { width, height: 900 } });
    const faults = await page.locator(".charts svg").evaluateAll((charts) => charts.flatMap((chart) => {
      const frame = chart.getBoundingClientRect();
      const texts = [...chart.querySelectorAll("text")].map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
      const isOutside = ({ box }) => box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
      const overlap = (a, b) => Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
      const isCovered = (own) => texts.some((other) => other !== own && overlap(own.box, other.box) > 3);
      const labels = [...chart.querySelectorAll(".label")].map((label) => label.textContent);
      const repeated = labels.filter((label, at) => labels.indexOf(label) < at);
      const wrong = [...texts.filter((own) => isOutside(own) || isCovered(own)).map(({ text }) => text), ...repeated];
      return wrong.slice(0, 2).map((text) => `${chart.closest(".table").id}: ${text}`);
    }));
    assert.deepEqual(faults, []);
    assert.equal(await page.locator("#scenario-starting_hands .maps").last().locator(".heatmap").count(), 7);
  }
});

test("a chart is saved as SVG and as PNG, with its legend", async (t) => {
  const figure = tableOf(await open(t, "all"), "talon_tables", "break_even").locator("figure");
  const vectors = (await saved(figure.getByRole("button", { name: "SVG" }))).bytes.toString();
  assert.match(vectors, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  assert.equal(vectors.match(/<polyline [^>]*fill="none" stroke="rgb/g).length, 4);
  assert.match(vectors, />verified<\/text>/);
  const { bytes: pixels } = await saved(figure.getByRole("button", { name: "PNG" }));
  assert.equal(pixels.toString("latin1", 1, 4), "PNG");
  assert.ok(pixels.readUInt32BE(16) > (await figure.boundingBox()).width && pixels.length > 20_000);
});

test("on paper every table and chart is whole", { skip: IS_FIREFOX && "it cannot be made to lay out for print" }, async (t) => {
  const page = await open(t, "all");
  const figures = (within) => page.locator(`.table ${within} td`).evaluateAll((cells) => cells.map((cell) => cell.textContent).filter(Boolean).sort());
  const onScreen = await figures(".figures");
  await page.emulateMedia({ media: "print" });
  // A4, less its margins.
  await page.setViewportSize({ width: 715, height: 1040 });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  const onPaper = await figures(".on-paper");
  assert.ok(onPaper.length >= onScreen.length && new Set(onScreen).size <= new Set(onPaper).size);
  const cut = await page.locator("table, figure svg, .legend, .scroll").evaluateAll((parts) => parts
    .filter((part) => part.checkVisibility())
    .filter((part) => part.getBoundingClientRect().right > innerWidth || (part.matches(".scroll") && part.scrollHeight > part.clientHeight + 1))
    .map((part) => part.closest("[id]").id));
  assert.deepEqual(cut, []);
});
