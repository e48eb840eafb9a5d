// Serves the folder that `scripts/build-page` has written, as the plainest file host would, and opens it.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join, resolve } from "node:path";
import { after } from "node:test";

import { forDriver, PROJECT, watchedPage } from "./support.js";

export const PAGE = resolve(process.env.DEALODDS_PAGE ?? join(PROJECT, "target/site"));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const server = createServer(async (request, response) => {
  const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
  const content = await readFile(join(PAGE, name)).catch(() => undefined);
  response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(name === "index.html" ? forDriver(String(content)) : content);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
after(() => server.close().closeAllConnections());
const HOME = `http://127.0.0.1:${server.address().port}/some/folder/`;

/** `state` is what the address holds. */
export async function openLive(test, state = {}, options = {}, browser = undefined) {
  const page = await watchedPage(test, HOME, options, browser);
  await page.goto(`${HOME}#?${new URLSearchParams(state)}`);
  await page.locator("nav button").first().waitFor();
  return page;
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/** Waits until the tool on the screen shows the results of what it now asks. */
export function freshResults(page, timeout = 120_000) {
  return page.locator('.results[aria-busy="false"]:visible').waitFor({ timeout });
}
