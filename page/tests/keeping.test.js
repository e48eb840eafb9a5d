// The live page loses nothing that was typed, and lets nothing old pass for new.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ACES, checkPasted, editorText, freshResults, openLive, pick, press, retype, sharedLink, verdicts, visit } from "./live_support.js";

const RIGHT = "Aces\tProbability\n0\t65.88%\n1\t29.95%";
const WRONG = "Aces\tProbability\n0\t65.88%\n1\t29.59%";

const offered = (page) => page.locator("option:not([hidden] *)", { hasText: "Yours:" }).allTextContents();

async function typeAtTheEnd(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

test("a scenario outlives edits to a bundled one, to the first example and to a link", async (t) => {
  const page = await openLive(t);
  const mine = `title = "My aces"\n${ACES}`;
  await retype(page, mine);
  for (const leave of [() => pick(page, "jacks"), () => visit(page, ""), () => visit(page, `#?${new URLSearchParams({ text: ACES })}`)]) {
    await leave();
    await typeAtTheEnd(page, " ");
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+z");
    await page.keyboard.type(" ");
    assert.notEqual(await editorText(page), mine);
    assert.match((await offered(page))[0], /^Yours: My aces/);
    await pick(page, "mine");
    assert.equal(await editorText(page), mine);
  }
  assert.equal((await offered(page)).length, 4);

  await press(page, "Forget");
  assert.equal((await offered(page)).length, 3);
  await page.evaluate(() => history.back());
  await page.getByText('"My aces"').waitFor();
  assert.equal((await offered(page)).length, 4);
});

test("the text that the first version of the page kept is offered", async (t) => {
  const page = await openLive(t);
  await page.evaluate((text) => localStorage.setItem("dealodds draft", text), ACES);
  await visit(page, "");
  await pick(page, "mine");
  assert.equal(await editorText(page), ACES);
});

test("a new text in the place of another is a new draft, and so is one that is typed through another", async (t) => {
  const page = await openLive(t, { tool: "deck" });
  for (const list of ["4 Secret Tech\n56 Mountain", "4 Counterspell\n56 Island"]) await page.getByLabel("deck list").fill(list);
  await press(page, "Poker equity");
  for (const board of ["Kc7d2h", "Kc7d2h9s"]) {
    await page.getByLabel("board").pressSequentially(board);
    await page.locator("select[name=equity]").selectOption("");
  }
  await page.reload();
  const drafts = async () => (await offered(page)).map((text) => text.replace(/^Yours: | \(.*/g, ""));
  await page.getByLabel("board").waitFor();
  assert.deepEqual(await drafts(), ["AhKh QQ+, AKs Kc7d2h", "AhKh QQ+, AKs Kc7d2h9s"]);
  await press(page, "Deck list");
  assert.deepEqual(await drafts(), ["4 Secret Tech 56 Mountain", "4 Counterspell 56 Island"]);
});

test("a draft that another window has edited is kept when it is left", async (t) => {
  const page = await openLive(t, { text: `title = "Alpha"\n${ACES}` });
  await page.evaluate(() => localStorage.setItem("dealodds drafts", localStorage.getItem("dealodds drafts").replace("Alpha", "Beta")));
  await pick(page, "jacks");
  assert.deepEqual((await offered(page)).map((text) => text.split(" ")[1]), ["Beta", "Alpha"]);
});

test("a pasted file follows its name, and is in no link while the scenario does not name it", async (t) => {
  const text = `deck = { list = "a.txt" }\ndeal.hand = 2\ntable = [{ name = "t", values = "deals()" }]`;
  const page = await openLive(t, { text, "file.a.txt": "4 Secret Tech\n56 Mountain" });
  await freshResults(page);
  await retype(page, text.replace("a.txt", "burn.txt"));
  await page.getByText("burn.txt: a main deck of 60").waitFor();
  await retype(page, ACES);
  await page.getByText("778,320").waitFor();
  assert.doesNotMatch(await sharedLink(page), /Secret/);
  await retype(page, text.replace("a.txt", "burn.txt"));
  await page.getByText("burn.txt: a main deck of 60").waitFor();

  await visit(page, `#?${new URLSearchParams({ tool: "deck", "deck.wanted.Secret Tech": "true" })}`);
  await freshResults(page);
  assert.doesNotMatch(await sharedLink(page), /Secret/);
});

test("the deletion of a pasted table can be undone after its check has gone", async (t) => {
  const page = await openLive(t, { text: ACES });
  await checkPasted(page, RIGHT);
  await verdicts(page);
  await page.getByLabel("The table as it is printed").press("Control+a");
  await page.keyboard.press("Delete");
  await page.locator("path.published").first().waitFor({ state: "detached" });
  await page.keyboard.press("Control+z");
  assert.deepEqual(await verdicts(page), ["confirmed", "confirmed"]);
});

test("another scenario takes over neither a check nor controls", async (t) => {
  const page = await openLive(t, { text: `title = "Aces"\nparams.spare = 1\n${ACES}`, "check.table": "t", "check.text.t": RIGHT });
  await verdicts(page);
  await retype(page, `title = "Points"\nparams.n = 13\ndeck = "bridge"\ndeal.north = "{n}"\ntable = [{ name = "points", by = "hcp(north)" }]`);
  await page.locator("[data-name=points]").waitFor();
  await freshResults(page);
  assert.equal(await page.locator(".claim, [role=alert]").count(), 0);
  await retype(page, "deck =");
  await page.getByRole("alert").waitFor();
  assert.deepEqual([await page.locator("[name^='set.']").count(), await page.title()], [0, "dealodds: card probabilities"]);
});

test("a pasted deck list is there again after another scenario", async (t) => {
  const page = await openLive(t, { scenario: "deck_list" });
  const list = () => page.getByLabel("deck_list.txt");
  await page.getByText("Files that it names").click();
  const mine = (await list().inputValue()).replace("10 Cinder", "11 Cinder");
  await list().fill(mine);
  for (const way of ["deck_list", "mine"]) {
    await pick(page, "jacks");
    await list().waitFor({ state: "detached" });
    await pick(page, way);
    await page.getByText("a main deck of 61 cards").waitFor();
    assert.equal(await list().inputValue(), mine);
  }
  await pick(page, "deck_list");
  await page.getByText("a main deck of 60 cards").waitFor();
});

test("a form keeps its input through Back, a new visit and a link of somebody else's", async (t) => {
  const page = await openLive(t);
  const board = () => page.getByLabel("board");
  await press(page, "Poker equity");
  await board().fill("Kc7d2h");
  await page.evaluate(() => history.back());
  await board().waitFor({ state: "hidden" });
  await press(page, "Poker equity");
  assert.equal(await board().inputValue(), "Kc7d2h");

  await visit(page, "");
  await press(page, "Poker equity");
  assert.equal(await board().inputValue(), "Kc7d2h");

  await visit(page, "#?tool=equity&equity.board=2c3c4c");
  await board().fill("2c3c5c");
  await page.getByLabel("your earlier questions").selectOption("mine");
  assert.equal(await board().inputValue(), "Kc7d2h");
});

test("a reload after quick typing has the last text, under a browser's limit on changes of address", async (t) => {
  const page = await openLive(t, { text: ACES });
  // Test drivers turn the real limit off. This is the strictest: Safari's 100 changes in 30 seconds.
  await page.evaluate(() => {
    const replace = history.replaceState.bind(history);
    globalThis.changes = 0;
    history.replaceState = (...words) => ++globalThis.changes <= 100 && replace(...words);
  });
  const started = Date.now();
  const comment = `# ${"0123456789".repeat(30)}`;
  await typeAtTheEnd(page, comment);
  assert.ok((await page.evaluate(() => globalThis.changes)) <= 2 + (Date.now() - started) / 300);
  await page.evaluate(() => (history.replaceState = () => {}));
  await page.keyboard.type("!");
  await page.reload();
  assert.equal(await editorText(page), `${ACES}${comment}!`);
  assert.equal(new URLSearchParams((await sharedLink(page)).split("?")[1]).get("text"), `${ACES}${comment}!`);
});

test("a link has the question on the screen, and no other", async (t) => {
  const page = await openLive(t, { text: ACES, "bid.hand": "AKQJ AKQ A A7", "equity.board": "Kc7d2h" });
  await press(page, "Poker equity");
  assert.deepEqual([...new URLSearchParams((await sharedLink(page)).split("?")[1]).keys()].sort(), ["equity.board", "tool"]);
  await page.reload();
  await press(page, "Preference bid");
  assert.equal(await page.locator("[name='bid.hand']").inputValue(), "AKQJ AKQ A A7");
  await press(page, "Any question");
  assert.equal(await editorText(page), ACES);
});

test("a browser that keeps nothing is said to, and the page goes on", async (t) => {
  const page = await openLive(t);
  await page.evaluate(() => (Storage.prototype.setItem = () => JSON.parse("full")));
  await retype(page, ACES);
  await page.getByText("does not let the page keep your work").waitFor();
  await pick(page, "jacks");
  await pick(page, "mine");
  assert.equal(await editorText(page), ACES);
});

test("the verdicts on a pasted table go with it", async (t) => {
  const page = await openLive(t, { text: ACES });
  const box = page.getByLabel("The table as it is printed");
  const opacities = (locator) => locator.evaluate((element) => {
    const own = [];
    for (let part = element; part; part = part.parentElement) own.push(Number(getComputedStyle(part).opacity));
    return Math.min(...own);
  });
  await checkPasted(page, WRONG);
  await verdicts(page);

  // The pause before the next run never ends, so this is what a visitor sees meanwhile.
  await page.evaluate(() => {
    globalThis.later = setTimeout;
    globalThis.setTimeout = (work, time) => globalThis.later(work, time === 350 ? 1e6 : time);
  });
  await box.fill(RIGHT);
  assert.equal(await page.locator(".paste .claim").count(), 0);
  assert.ok((await opacities(page.getByRole("cell", { name: "FAILED" }))) < 0.5);
  assert.equal(await opacities(box), 1);
  await press(page, "Check");
  assert.deepEqual(await verdicts(page), ["confirmed", "confirmed"]);

  await box.fill("nothing of use");
  await press(page, "Check");
  await page.locator(".paste [role=alert]").waitFor();
  assert.equal(await page.locator("path.published, td.agrees:not(:empty)").count(), 0);
});

test("a pasted check follows its table to a new name, and ends with it", async (t) => {
  const page = await openLive(t, { text: ACES });
  await checkPasted(page, WRONG);
  await verdicts(page);
  await retype(page, ACES.replace('"t"', '"renamed"'));
  await page.locator("[data-name=renamed] + .paste .claim").first().waitFor();
  assert.equal(await page.getByLabel("The table as it is printed").inputValue(), WRONG);

  await retype(page, `${ACES.replace('"t"', '"a"')}[[table]]\nname = "b"\nvalues = "1"`);
  await page.locator("[data-name=b]").waitFor();
  await freshResults(page);
  assert.equal(await page.locator("[role=alert], .claim").count(), 0);
});

test("a mistake in the keys of a claim has no line of the scenario", async (t) => {
  const page = await openLive(t, { text: ACES, "check.table": "t", "check.text.t": RIGHT, "check.keys.t": 'unti = "%"' });
  const alert = await page.locator(".paste [role=alert]").textContent();
  assert.match(alert, /unti/);
  assert.doesNotMatch(alert, /Line/);
});

test("with one value of a parameter, the published figures for the others are left out", async (t) => {
  const page = await openLive(t, { scenario: "talon_tables" });
  await page.locator("select[name='set.n']").selectOption("5");
  await press(page, "Check its published figures");
  await page.getByText("left out: 198 for other values of n").waitFor({ state: "attached" });
  assert.equal(await page.locator(".failed").count(), 0);
});

test("a number of deals is read as it is meant, and one that is not used is said not to be", async (t) => {
  const page = await openLive(t, { tool: "deals" });
  for (const [typed, read] of [["1,000", "1,000"], ["200.000", "200,000"], ["30 000", "30,000"]]) {
    await page.getByLabel("number of deals").fill(typed);
    await page.getByText(`from ${read} deals`).waitFor();
  }
  await page.getByLabel("number of deals").fill("10,00");
  await page.getByRole("alert").filter({ hasText: "10,00 is not a whole number" }).waitFor();

  await visit(page, `#?${new URLSearchParams({ text: ACES, "run.samples": "5000" })}`);
  await page.getByText("This is not used for the table “t”, which is counted exactly").waitFor();
  await page.getByLabel("method").selectOption("sample");
  await page.getByText("from 5,000 deals").waitFor();
  assert.equal(await page.getByText("This is not used").count(), 0);
});
