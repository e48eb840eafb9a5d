// The live page speaks to its visitor, on a phone too.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ACES, checkPasted, editorText, freshResults, openLive, PHONE, press, retype, verdicts, visit } from "./live_support.js";
import { cellsOf, dealodds } from "./support.js";

const goTo = (page, state) => page.evaluate((address) => (location.hash = address), `?${new URLSearchParams(state)}`);
const fitsTheScreen = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

test("a mistake is a sentence beside its field, in the visitor's notation", async (t) => {
  const mistakes = [
    ["bid.hand", "A7 AJ9 10 AKJ", /^A hand has 10 cards, but this one has 9\./],
    ["bid.hand", "ТТ7 ТВ9 10 ТКВ", /^The card ♠Т is used twice\./],
    ["bid.seen", "♠A", /“cards seen elsewhere” is for/],
    ["bid.pass-tricks", "5-4", /a rising range/],
    ["bid.lowest-bid", "5x", /a level from 6 to 10/],
    ["bid.layouts", "3", /from 16 to 1,000,000 layouts/],
    ["equity.players", "AhKh", /two to ten players, found 1/],
    ["equity.players", "AhKh\nQZ+", /^QZ\+ is not a hand/],
    ["equity.players", "AA\nAA\nAA", /^AA: this range cannot be dealt/],
    ["equity.players", "AAxx\nQQ", /choose it under “game”/],
    ["equity.board", "10♥ 10♥ 2♣", /^The card 10♥ is used twice/],
    ["equity.dead", "Kh", /^The card Kh is used twice/],
    ["deck.list", '<?xml version="1.0"?>\n<Deck>', /Line 1: <\?xml.*export it as text/],
    ["deals.count", "0", /needs some deals/],
    ["bid.layouts", "99999999999", /^99999999999 is too large/],
    ["run.samples", "lots", /^lots is not a whole number/],
    ["set.size", "five", /five/],
  ];
  const page = await openLive(t);
  for (const [key, text, cause] of mistakes) {
    await goTo(page, { tool: key.split(".")[0], [key]: text });
    const alert = page.locator(`label:has([name="${key}"][aria-invalid=true]) + [role=alert]`).filter({ hasText: cause });
    assert.doesNotMatch(await alert.textContent(), /--|<[A-Z]+>|`|error:/);
    assert.ok(await alert.isVisible());
  }
});

test("advice names the page's fields and keys, and following it works", async (t) => {
  const page = await openLive(t, { tool: "bid", "bid.hand": "J97 K8 Q108 97", "bid.seat": "first" });
  await press(page, "Compute");
  await page.getByText("160 under “layouts” plays every talon out").waitFor();
  await page.getByText("More options").click();
  await page.getByLabel("layouts").fill("16");
  await press(page, "Compute");
  await freshResults(page);
  const printed = dealodds("bid", "J97 K8 Q108 97", "--seat=first", "--layouts=16").trim().split("\n").at(-1);
  assert.equal(await page.locator(".advice p").textContent(), printed);

  await goTo(page, { text: ACES });
  await checkPasted(page, "Aces\tProbability\tFame\n0\t65.88%\t9.5\n1\t29.95%\t8.5");
  await verdicts(page);
  const advice = await page.locator(".paste .outcome").textContent();
  assert.doesNotMatch(advice, /--/);
  await page.getByLabel("Keys of the claim").fill(advice.match(/roles = \[.*?\]/)[0]);
  await page.getByText("2 of 2 verified").waitFor();
});

test("the bid has the command's other analyses", async (t) => {
  const page = await openLive(t, { tool: "bid", "bid.lowest-bid": "7♥", "bid.seat": "second" });
  const advice = (...flags) => dealodds("bid", "A7 AJ9 10 AKJ8", ...flags).trim().split("\n").at(-1);
  await press(page, "Compute");
  await freshResults(page);
  const [call] = advice("--bid=7h", "--seat=second").split(" --bid");
  assert.equal(await page.locator(".advice p").textContent(), `${call} Put 7NT under “lowest bid” to value it with choices made for it.`);
  await goTo(page, { tool: "bid", "bid.analysis": "weights", "bid.pass-tricks": "4" });
  await page.getByText(advice("--weights", "--pass-tricks=4")).waitFor();
  await page.getByText("More options").click();
  await page.getByLabel("list every talon").check();
  await page.locator(".bid tbody tr").nth(230).waitFor();
});

test("the editor completes names, and explains the function at the cursor", async (t) => {
  const page = await openLive(t, { text: ACES });
  const complete = async (typed, offered) => {
    await page.keyboard.type(typed);
    await page.locator("[role=option][aria-selected] .cm-completionLabel", { hasText: new RegExp(`^${offered}$`) }).waitFor();
    // The editor takes no key for a completion that has only just come up.
    await page.waitForTimeout(150);
    await page.keyboard.press("Enter");
  };
  await retype(page, 'deck = "poker"\ndeal = { my_hand = 5 }\n[[table]]\nname = "t"\n');
  await complete("valu", "values");
  await complete('"E(hc', "hcp");
  assert.match(await page.locator(".help-line").textContent(), /^hcp\(\w+\) .*points/);
  await complete("my_", "my_hand");
  await complete(" & spa", "spades");
  await page.keyboard.type('))"');
  assert.match(await editorText(page), /\nvalues = "E\(hcp\(my_hand & spades\)\)"$/);
  await page.getByRole("cell", { name: "25/26" }).waitFor();
});

test("the reference can be searched", async (t) => {
  const page = await openLive(t);
  const found = () => page.locator(".reference .signature").allTextContents();
  await page.getByText("Reference: functions").click();
  await page.getByLabel("search").fill("standard deviation");
  assert.deepEqual(await found(), ["sd(x)"]);
  await page.getByLabel("search").fill(".md");
  assert.deepEqual(await found(), []);
  await page.getByLabel("search").fill("errata");
  assert.equal((await found())[0], "errata =");
});

test("chances can be shown as percentages, and other numbers stay", async (t) => {
  const values = `[[table]]\nname = "v"\nvalues = { rare = "P(len(hand & aces) == 4)", sure = "P(len(hand & aces) < 9)", mean = "E(len(hand & aces))" }`;
  const page = await openLive(t, { text: ACES + values });
  await page.getByLabel("percentages").first().check();
  assert.deepEqual((await cellsOf(page.locator("[data-name=t]")))[1], ["0", "1,712,304", "65.8842%", "1.51781"]);
  assert.deepEqual((await cellsOf(page.locator("[data-name=v]"))).map((row) => row[1]), ["value", "0.00184689%", "100%", "0.384615"]);
  assert.match(await page.locator("[data-name=t] figcaption").textContent(), /^probability, in %/);
});

/** The chance of at least `least` of `good` cards among `seen` of 40, as the page words it. */
function atLeast(least, good, seen) {
  const choose = (n, k) => (k < 0 || k > n ? 0 : k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
  let chance = 1;
  for (let held = 0; held < least; held++) chance -= (choose(good, held) * choose(40 - good, seen - held)) / choose(40, seen);
  return `${Number((100 * chance).toPrecision(6))}%`;
}

test("a deck list gives the odds by turn of what is ticked", async (t) => {
  const page = await openLive(t, { tool: "deck" });
  const turnThree = async (title) => (await cellsOf(page.locator("article", { hasText: title }))).find(([turn]) => turn === "3");
  await page.getByLabel("deck list").fill("Spells\n3 Ysolt, the Ferryman's Heir (VRX) 230\n4 Rook // Ruin\n16 Rook\n\nLands (17)\n17 Forest\n\nSideboard\n2 Island");
  await page.getByText("Lands: 17. Wanted cards: 0.").waitFor();
  assert.deepEqual(await turnThree("The lands"), ["3", atLeast(3, 17, 9), atLeast(2, 17, 9), atLeast(3, 17, 9), atLeast(4, 17, 9)]);

  await page.getByLabel("Ysolt, the Ferryman's Heir is wanted").check();
  await page.getByLabel("Rook // Ruin is wanted").check();
  await page.getByLabel("Forest is a land").uncheck();
  await page.getByLabel("on the first turn").selectOption("1");
  await page.reload();
  await page.getByText("Lands: 0. Wanted cards: 7.").waitFor();
  assert.deepEqual(await turnThree("The wanted"), ["3", atLeast(1, 7, 10), atLeast(2, 7, 10), atLeast(3, 7, 10)]);
  const [ysolt, ruin, either] = [3, 4, 7].map((copies) => parseFloat(atLeast(1, copies, 10)));
  assert.ok(Math.abs(parseFloat((await turnThree("each wanted"))[1]) - (ysolt + ruin - either)) < 1e-3);
  assert.equal(await page.locator(".cm-editor").count(), 0);
});

test("a table that is copied from a web page keeps its cells", async (t) => {
  const page = await openLive(t, { text: ACES });
  const copied = `<table><tr><th>Aces<th>Number of<br>hands<th>Chance<tr><td>0<td><td><p>65.88%</p>
    <tr><td>4<sup>[1]</sup><td>48<td>1.85×10<sup>-5</sup></table><img src=x onerror=alert(1)>`;
  await page.getByText("Check a published table").click();
  await page.getByLabel("The table as it is printed").evaluate((box, html) => {
    const clipboardData = { getData: (type) => (type === "text/html" ? html : "0 65.88% 4[1] 48 1.85×10-5") };
    box.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
  }, copied);
  await page.waitForFunction(() => document.querySelector(".takes-tables").value.includes("0\t\t65.88%"));
  await press(page, "Check");
  assert.deepEqual(await verdicts(page), ["confirmed", "confirmed", "confirmed"]);

  await page.getByLabel("The table as it is printed").fill(copied.replace("48", "84"));
  await page.locator(".paste .verdict", { hasText: "FAILED" }).waitFor();
});

test("on a phone the text and its error come first, and the error wraps", async (t) => {
  const page = await openLive(t, {}, PHONE);
  await freshResults(page);
  await retype(page, ACES.replace("len(hand & aces)", "category(hand, hand, 'a long way to the right of the screen') + len(hand)"));
  const [text, alert, results] = [".cm-editor", "[role=alert]", ".results"].map((part) => page.locator(part));
  await alert.waitFor();
  const tops = await Promise.all([text, alert, results].map(async (part) => (await part.boundingBox()).y + (await page.evaluate(() => scrollY))));
  assert.ok(tops[0] < tops[1] && tops[1] < tops[2] && tops[1] < 700, String(tops));
  assert.ok(await alert.evaluate((box) => box.scrollWidth <= box.clientWidth));
  assert.ok(await fitsTheScreen(page));
});

/** Whether the cell of the first row under this header can be seen whole, with nothing over it. */
function isInView(table, header) {
  return table.evaluate((element, name) => {
    const cell = element.rows[1].cells[[...element.rows[0].cells].findIndex((own) => own.textContent === name)];
    scrollBy(0, cell.getBoundingClientRect().y - 300);
    const { left, right, y, height } = cell.getBoundingClientRect();
    return [left + 2, right - 2].every((x) => cell.contains(document.elementFromPoint(x, y + height / 2)));
  }, header);
}

test("on a phone the main figure is in view, and every key stays while the figures scroll", async (t) => {
  const text = `deck = "bridge"\ndeal.hand = 13\n[[table]]\nname = "t"
    by = { suit_lengths_of_the_hand = "shape(hand)", aces = "len(hand & aces)", strength = "if hcp(hand) > 12 then 'opening_hand' else 'too_weak_to_open'" }`;
  const cases = [
    [{ text }, "probability", ["suit_lengths_of_the_hand", "aces", "strength"]],
    [{ tool: "equity", "equity.players": "AhKh\nQQ+, AKs, AQs, KQs, JTs, T9s, 98s, 87s", "equity.board": "Kc7d2h", "equity.by": "category" }, "equity", ["player", "hand", "category"]],
    [{ tool: "bid" }, "call", ["hand"]],
  ];
  const page = await openLive(t, {}, PHONE);
  for (const [state, main, keys] of cases) {
    await visit(page, `#?${new URLSearchParams(state)}`);
    await press(page, state.text ? "Run" : "Compute");
    await freshResults(page);
    const table = page.locator(".results:visible table").first();
    await page.waitForFunction((element) => element.style.length > 0, await table.elementHandle());
    assert.ok(await isInView(table, main), main);
    await table.evaluate((element) => element.parentElement.scrollBy(1000, 0));
    assert.ok(await table.evaluate((element) => element.parentElement.scrollLeft > 0));
    for (const key of keys) assert.ok(await isInView(table, key), key);
    assert.ok(await fitsTheScreen(page));
  }
  await press(page, "Deck list");
  await freshResults(page);
  assert.ok(await fitsTheScreen(page));
});

test("a claim's name has room, beside the editor too", async (t) => {
  const page = await openLive(t, { scenario: "clean_games" }, { viewport: { width: 1280, height: 800 } });
  await press(page, "Check its published figures");
  await page.getByText("Published against computed:").click();
  const widths = await page.locator(".claim .name").evaluateAll((names) => names.map((name) => name.offsetWidth));
  assert.ok(widths.length > 12 && Math.min(...widths) > 200, String(widths));
});
