// The live page.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { ACES, checkPasted, editorText, freshResults, HOME, openLive, PAGE, pick, press, retype, sharedLink, verdicts } from "./live_support.js";
import { attributesOf, cellsOf, csvFiles, dealodds, folder, IS_FIREFOX, launch, PROJECT } from "./support.js";

const ENDLESS = `run = { method = "sample", samples = 1_000_000_000_000 }\n${ACES}`;

const status = (page) => page.locator(".status [role=status]:visible").last();

/** The files that the program writes, named as the page's downloads are. */
function programFiles(path, name, ...flags) {
  dealodds("run", path, "--out", "native", "--quiet", ...flags);
  const own = join(folder, "native", name);
  const files = readdirSync(own).filter((file) => file.endsWith(".csv"));
  return Object.fromEntries(files.map((file) => [`${name}-${file}`, readFileSync(join(own, file), "utf8")]));
}

test("it is under 3 MiB compressed", () => {
  const bytes = readdirSync(PAGE).reduce((sum, file) => sum + gzipSync(readFileSync(join(PAGE, file))).length, 0);
  assert.ok(bytes < 3 << 20, `${bytes} bytes`);
});

test("each file that the page loads is named after its contents", () => {
  const files = readdirSync(PAGE).filter((file) => !["index.html", "licences.txt"].includes(file));
  const hashOf = (file) => createHash("sha256").update(readFileSync(join(PAGE, file))).digest("hex").slice(0, 12);
  assert.equal(files.length, 4);
  for (const file of files) assert.ok(file.includes(hashOf(file)), file);
});

test("it links to the licence notices of the packages and crates in it", async (t) => {
  const page = await openLive(t);
  const notices = await (await fetch(HOME + (await page.getByRole("link", { name: "Licences" }).getAttribute("href")))).text();
  for (const part of ["@codemirror/view", "style-mod", "num-bigint", "pons-dds", "wasm-bindgen"]) assert.match(notices, new RegExp(`^${part} \\d`, "m"));
  assert.match(notices, /Copyright \(C\) .* by Marijn Haverbeke/);
  assert.match(notices, /Apache License\s+Version 2\.0/);
  assert.doesNotMatch(notices, /^(clap|eslint) \d/m);
});

test("the first screen has an answer, and a parameter changes it", async (t) => {
  const page = await openLive(t, {}, { viewport: { width: 1280, height: 740 } });
  await page.locator(".bar").first().waitFor();
  assert.ok((await page.locator(".bar").first().boundingBox()).y < 600);
  await page.getByText("1,302,540").waitFor();
  await page.getByLabel("size").fill("7");
  await page.getByText("23,294,460").waitFor();
});

test("exact tables and seeded samples are the program's, byte for byte", async (t) => {
  const page = await openLive(t);
  const bundled = ["preference/clean_games", "bridge/no_trump", "magic/deck_list", "blackjack/dealer", "poker/wild_cards", "blackjack/by_totals", "magic/mulligans"];
  for (const path of bundled) {
    const name = path.split("/")[1];
    await pick(page, name);
    await press(page, "Run");
    await freshResults(page);
    assert.deepEqual(await csvFiles(page), programFiles(join(PROJECT, "scenarios", `${path}.toml`), name));
  }

  const text = `deck = "poker"
    deal = { a = { range = "QQ+, AK" }, b = { range = "TT+, AQs:0.5" }, c = { range = "88+, AJs+" }, board = 5 }
    table = [{ name = "t", values = ["E(share(strength(a + board), strength(b + board), strength(c + board)))", "deals()"] }]`;
  writeFileSync(join(folder, "mine.toml"), text);
  const ranges = await openLive(t, { scenario: "mine", text, "run.method": "sample", "run.seed": "7", "run.rng": "chacha" });
  await press(ranges, "Run");
  await freshResults(ranges);
  assert.deepEqual(await csvFiles(ranges), programFiles("mine.toml", "mine", "--method=sample", "--seed=7", "--rng=chacha"));
});

test("an error has the program's message and shows at its place, and the text survives a reload", async (t) => {
  const page = await openLive(t, { scenario: "mine" });
  await freshResults(page);
  const text = `# Тузы 🂡\n${ACES.replace("& aces", "& aecs")}`;
  await retype(page, text);
  await page.locator(".cm-lintRange-error").waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "aecs");
  assert.equal(await page.locator(".results.stale").count(), 1);

  writeFileSync(join(folder, "mine.toml"), text);
  assert.deepEqual(await page.getByRole("alert").locator("p").allTextContents(), [
    "Unknown name aecs.",
    'Line 6: by = { aces = "len(hand & aecs)" }',
    "Did you mean aces?",
  ]);
  assert.throws(() => dealodds("run", "mine.toml", "--quiet"), ({ stderr }) => /unknown name `aecs`[^]*mine.toml:6:[^]*did you mean `aces`/.test(stderr));

  await page.reload();
  await page.getByRole("alert").waitFor();
  assert.equal(await editorText(page), text);
  for (const name of ["jacks", "mine"]) await pick(page, name);
  await page.locator(".cm-lintRange-error").waitFor();
  assert.equal(await editorText(page), text);
});

test("a deck list is asked for, and can be pasted", async (t) => {
  const page = await openLive(t, { text: `deck = { list = "mine.txt" }\ndeal.hand = 2\ntable = [{ name = "t", values = "deals()" }]` });
  await page.getByRole("alert").filter({ hasText: "Paste it here" }).waitFor();
  await page.getByLabel("mine.txt").fill("40 Forest\n20 Grizzly Bears\n");
  await page.getByRole("cell", { name: "1,770" }).first().waitFor();
});

test("a link starts no long work, and long work shows progress and stops", async (t) => {
  const page = await openLive(t, { text: ENDLESS });
  await status(page).filter({ hasText: "Press Run" }).waitFor();
  assert.ok(await page.getByRole("progressbar").isHidden());

  await press(page, "Run");
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await press(page, "Stop");
  await status(page).filter({ hasText: "Stopped." }).waitFor();
  await retype(page, ACES);
  await page.getByText("778,320").waitFor();
});

test("a bridge deal is solved double dummy", async (t) => {
  const hands = ["A7642.J2.Q.AKQJ3", "Q8.A875.KT765.96", "KT5.KQ.J982.T872", "J93.T9643.A43.54"].map((hand) => `cards('${hand}')`);
  const text = `deck = "bridge"\n[[table]]\nname = "t"\nvalues = { tricks = "1111 * bridge_tricks(${hands.join(", ")}, 'no_trump', 'east')" }`;
  const page = await openLive(t, { text });
  await page.getByRole("cell", { name: "4,444" }).waitFor();
});

test("running out of memory is a message, and the page goes on", { skip: IS_FIREFOX && "its memory cannot be capped" }, async (t) => {
  const small = await launch(["--js-flags=--wasm-max-mem-pages=2200"]);
  const page = await openLive(t, { scenario: "best_keep" }, {}, small);
  t.after(() => small.close());
  await press(page, "Run");
  await page.getByRole("alert").filter({ hasText: "ran out of memory" }).waitFor({ timeout: 120_000 });
  assert.match(await editorText(page), /cribbage/i);
  await retype(page, ACES);
  await page.getByText("778,320").waitFor();
});

test("a pasted table gets its verdicts beside the result, and a link shares them", async (t) => {
  const page = await openLive(t, { text: ACES });
  await checkPasted(page, "Aces\tProbability\n0\t65.88%\n1\t29.59%\n2\t3.99%");
  assert.deepEqual(await verdicts(page), ["contradicted: FAILED", "confirmed", "confirmed"]);
  await page.locator("path.published.off").waitFor();
  const sent = await openLive(t, new URLSearchParams((await sharedLink(page)).split("?")[1]));
  assert.deepEqual(await verdicts(sent), await verdicts(page));

  await page.getByLabel("Keys of the claim").fill('tolerance = "2%"');
  await page.locator(".paste .verdict", { hasText: "FAILED" }).waitFor({ state: "detached" });
  assert.deepEqual(await verdicts(page), ["confirmed", "confirmed", "confirmed"]);

  await page.getByLabel("The table as it is printed").fill("nothing of use");
  await page.locator(".paste [role=alert]").waitFor();
  assert.equal(await page.locator(".paste .claim").count(), 0);
});

test("a table can be pasted however the scenario writes its own claims", async (t) => {
  const inline = `claim = [\n  { name = "тузы", value = "1", published = "1" },\n]\n${ACES}`;
  const sections = `${ACES}[[claim]]\nname = "own"\nvalue = "1"\npublished = "1"\n`;
  for (const text of [inline, sections]) {
    const page = await openLive(t, { text });
    await checkPasted(page, "Aces\tProbability\n0\t65.88%\n1\t29.59%");
    assert.deepEqual(await verdicts(page), ["contradicted: FAILED", "confirmed"]);
  }
});

test("the generator deals without end, and sets its sample beside the exact and the published rates", async (t) => {
  const page = await openLive(t, { tool: "deals" });
  await press(page, "Sample");
  await freshResults(page);
  const [header, ten] = await cellsOf(page.locator(".rates"));
  assert.deepEqual([header.length, ten[0], ten[1].slice(0, 7), ...ten.slice(4)], [6, "10", "0.00753", "0.0074%", "consistent"]);

  await page.getByLabel("kind of deal").selectOption("oblique");
  await page.locator("select[name='deals.talon']").selectOption("two_aces");
  await press(page, "Sample");
  await freshResults(page);
  assert.match(await page.locator(".lead").textContent(), /five cards or more.*two aces/);
  const flags = ["--table=clean_games", "--set=kind=oblique", "--set=talon_kind=two_aces", "--format=csv", "--method=sample", "--samples=100000"];
  const address = await page.getByText("Sample as CSV").getAttribute("href");
  assert.equal(await (await fetch(address)).text(), dealodds("run", join(PROJECT, "scenarios/preference/special_deals.toml"), ...flags));

  await page.locator('.zones[aria-busy="false"]').waitFor();
  const seen = new Set();
  while (seen.size < 210) {
    const cards = await attributesOf(page.locator(".card"), "data-card");
    assert.ok(new Set(cards).size === 32 && /^A. A.$/.test(cards.slice(30).join(" ")) && !seen.has(cards.join()));
    seen.add(cards.join());
    await page.getByRole("button", { name: "Next deal" }).evaluate((button) => button.click());
    await page.waitForFunction((next) => document.querySelector("output").textContent === `Deal ${next}`, seen.size + 1, { polling: 1 });
  }
});

test("the forms give what the commands print, by keyboard alone", async (t) => {
  const page = await openLive(t);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByLabel("board").focus();
  await page.keyboard.type("Kc7d2h");
  await page.keyboard.press("Enter");
  await freshResults(page);
  const printed = dealodds("equity", "AhKh", "QQ+, AKs", "--board", "Kc7d2h", "--format", "markdown");
  const rows = (await cellsOf(page.locator(".tool-equity"))).slice(1);
  assert.ok(rows.length === 2 && rows.every((row) => printed.includes(`| ${row.join(" | ")} |`)), printed);

  await press(page, "Preference bid");
  await press(page, "Compute");
  await freshResults(page);
  assert.equal(await page.locator(".bid section p").first().textContent(), dealodds("bid", "A7 AJ9 10 AKJ8").trim().split("\n").at(-1));
  await page.locator("input[name='bid.hand']").fill("A7 AJ9");
  await page.locator(".tool-bid [role=alert]").waitFor();
});

test("text from a link stays text", async (t) => {
  const evil = "</script><img src=x onerror=alert(1)>";
  const quoted = JSON.stringify(evil);
  const text = `title = ${quoted}\nparams.p = [${quoted}, "b"]\n${ACES}title = ${quoted}\nvalues = { ${quoted} = "P(p == 'b')" }`;
  const state = { text, "equity.players": `${evil}\nrandom`, "bid.hand": evil, "deals.kind": evil, "check.table": "t", "check.text.t": evil, "deck.list": `4 ${evil}` };
  const page = await openLive(t, state);
  await freshResults(page);
  assert.equal(await page.locator(".table h3").textContent(), `t: ${evil}`);
  for (const [tool, label] of [["equity", "Poker equity"], ["deals", "Preference deals"], ["bid", "Preference bid"]]) {
    await press(page, label);
    await page.locator(`.tool-${tool} [role=alert]`).first().waitFor();
  }
  await press(page, "Deck list");
  await page.locator(".tool-deck").getByText("onerror").last().waitFor();
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});
