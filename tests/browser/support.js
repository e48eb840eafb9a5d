// Writes a report with the program, and opens it in headless Chromium with the network off.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const PROJECT = resolve(import.meta.dirname, "../..");
const PROGRAM = resolve(process.env.DEALODDS ?? join(PROJECT, "target/debug/dealodds"));

function browserPath() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(path, "Chromium is not on the PATH; install it, or set CHROMIUM");
  return path;
}

export const folder = mkdtempSync(join(tmpdir(), "dealodds-"));
const browser = await chromium.launch({
  executablePath: browserPath(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function dealodds(...words) {
  return execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8" });
}

/** Opens `out/report.html`. The test fails at its end if the page has had an error, a dialog or a request. */
export async function open(test, out, options = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 }, ...options });
  const [address, incidents] = [pathToFileURL(join(folder, out, "report.html")).href, []];
  page.on("pageerror", (error) => incidents.push(error.stack));
  page.on("console", (message) => message.type() === "error" && incidents.push(message.text()));
  page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || request.url().startsWith("data:") || incidents.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(incidents, []);
  });
  await page.goto(address);
  if (options.javaScriptEnabled !== false) {
    await page.waitForFunction(() => [...document.querySelectorAll(".charts")].every((charts) => charts.firstChild));
  }
  return page;
}

export function tableOf(page, scenario, name) {
  return page.locator(`#scenario-${scenario} .table`).filter({ has: page.locator("h3", { hasText: new RegExp(`^${name}(:|$)`) }) });
}

/** The header and the rows that a table shows. */
export function cellsOf(table) {
  return table.locator("tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

export function attributesOf(locator, name) {
  return locator.evaluateAll((elements, name) => elements.map((element) => element.getAttribute(name)), name);
}

export async function assertChartsAreFinite(page) {
  assert.doesNotMatch(await page.locator(".charts").evaluateAll((all) => all.map((own) => own.innerHTML).join()), /NaN|undefined|Infinity/);
}
