// Rewrites docs/report.png and docs/page.png, each with a wide screen beside a phone.

import { join } from "node:path";
import { test } from "node:test";

import { openLive } from "./live_support.js";
import { dealodds, open, PROJECT, tableOf } from "./support.js";

const image = (png) => `<img src="data:image/png;base64,${png.toString("base64")}">`;

/** Lays `parts` out in a row, in place of what `page` shows, and saves that. */
async function saveSideBySide(page, parts, viewport, file) {
  await page.goto("about:blank");
  await page.setViewportSize(viewport);
  await page.setContent(`<body style="margin: 0; display: flex; gap: 10px">${parts.join("")}`);
  await page.screenshot({ path: join(PROJECT, file) });
}

test("the live page", async (t) => {
  const wide = await openLive(t, {}, { viewport: { width: 1280, height: 760 }, colorScheme: "light" });
  const state = { tool: "deck", "deck.wanted.Sift the Embers": "true", "deck.turns": "5" };
  const phone = await openLive(t, state, { viewport: { width: 390, height: 760 }, colorScheme: "dark" });
  await Promise.all([wide.locator(".bar").first().waitFor(), phone.locator("polyline").first().waitFor()]);
  await phone.locator(".ticks").evaluate((element) => element.scrollIntoView());
  const parts = [await wide.screenshot(), await phone.screenshot()].map(image);
  await saveSideBySide(wide, parts, { width: 1680, height: 760 }, "docs/page.png");
});

test("the report", async (t) => {
  const scenarios = ["clean_games", "special_deals", "talon_tables"].map((name) => join(PROJECT, `scenarios/preference/${name}.toml`));
  dealodds("report", ...scenarios, "--out", "shown", "--quiet");
  const wide = await open(t, "shown", { viewport: { width: 1000, height: 860 }, colorScheme: "light" });
  const phone = await open(t, "shown", { viewport: { width: 390, height: 1060 }, colorScheme: "dark" });
  const gallery = phone.locator("#scenario-special_deals .gallery");
  await gallery.locator("select[name=kind]").selectOption("oblique");
  await gallery.locator("select[name=talon_kind]").selectOption("marriage");
  await gallery.evaluate((element) => element.scrollIntoView());
  const top = await wide.screenshot({ clip: { x: 0, y: 0, width: 1000, height: 570 } });
  await tableOf(wide, "talon_tables", "break_even").evaluate((element) => element.scrollIntoView());
  const lines = await wide.screenshot({ clip: { x: 0, y: 0, width: 1000, height: 480 } });
  const [first, second, third] = [top, lines, await phone.screenshot()].map(image);
  const parts = [`<div style="display: grid; gap: 10px">${first}${second}</div>`, third];
  await saveSideBySide(wide, parts, { width: 1400, height: 1060 }, "docs/report.png");
});
