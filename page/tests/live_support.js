// Serves the folder that `scripts/build-page` has written, as the plainest file host would, and opens it.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join, resolve } from "node:path";
import { after } from "node:test";

import { forDriver, PROJECT, watchedPage } from "./support.js";

export const ACES = `deck = "poker"\ndeal = { hand = 5 }\n[[table]]\nname = "t"\nby = { aces = "len(hand & aces)" }\n`;
export const PHONE = { viewport: { width: 360, height: 740 } };

export const PAGE = resolve(process.env.DEALODDS_PAGE ?? join(PROJECT, "target/site"));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".txt": "text/plain" };

const server = createServer(async (request, response) => {
  const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
  const content = await readFile(join(PAGE, name)).catch(() => undefined);
  response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(name === "index.html" ? forDriver(String(content)) : content);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
after(() => server.close().closeAllConnections());
export const HOME = `http://127.0.0.1:${server.address().port}/some/folder/`;

/** `state` is what the address holds. */
export async function openLive(test, state = {}, options = {}, browser = undefined) {
  const page = await watchedPage(test, HOME, options, browser);
  await visit(page, `#?${new URLSearchParams(state)}`);
  return page;
}

/** Loads the page anew, with this end of its address. */
export async function visit(page, hash) {
  await page.goto("about:blank");
  await page.goto(HOME + hash);
  await page.locator("nav button").first().waitFor();
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/** Waits until the tool on the screen shows the results of what it now asks. */
export function freshResults(page, timeout = 120_000) {
  return page.locator('.results[aria-busy="false"]:visible').waitFor({ timeout });
}

export async function editorText(page) {
  await page.locator(".cm-line").first().waitFor();
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function retype(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

export function pick(page, value) {
  return page.locator("select[name=scenario]").selectOption(value);
}

/** Pastes under the first table, and waits for nothing. */
export async function checkPasted(page, table) {
  await page.getByText("Check a published table").first().click();
  await page.getByLabel("The table as it is printed").first().fill(table);
  await press(page, "Check");
}

export async function verdicts(page) {
  await page.locator(".paste .claim").first().waitFor();
  return page.locator(".paste .verdict").allTextContents();
}

/** The address, once it has caught up with the page. */
export async function sharedLink(page) {
  await page.waitForFunction(() => sessionStorage.length === 0);
  return page.evaluate(() => location.hash);
}
