// Runs the program, and opens pages in a headless browser: Chromium, or Firefox with `BROWSER=firefox`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";
// Later versions need more of WebDriver BiDi than Debian's Firefox has.
import older from "playwright-for-firefox";

export const PROJECT = resolve(import.meta.dirname, "../..");
const PROGRAM = resolve(process.env.DEALODDS ?? join(PROJECT, "target/debug/dealodds"));

export const IS_FIREFOX = process.env.BROWSER === "firefox";

function browserPath(names, variable) {
  const folders = process.env.PATH.split(delimiter);
  const path = process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(path, `${names[0]} is not on the PATH; install it, or set ${variable}`);
  return path;
}

/** `flags` are for Chromium. */
export function launch(flags = []) {
  if (IS_FIREFOX) return older._bidiFirefox.launch({ channel: "moz-firefox", executablePath: browserPath(["firefox", "firefox-esr"], "FIREFOX") });
  return chromium.launch({
    executablePath: browserPath(["chromium", "chromium-browser", "google-chrome"], "CHROMIUM"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", ...flags],
  });
}

export const folder = mkdtempSync(join(tmpdir(), "dealodds-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function dealodds(...words) {
  return execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** The test fails at its end if the page has had an error or a dialog, or has asked for anything outside `home`. */
export async function watchedPage(test, home, options = {}, own = browser) {
  const page = await own.newPage({ viewport: { width: 1200, height: 900 }, ...options });
  const incidents = [];
  page.on("pageerror", (error) => incidents.push(error.stack));
  page.on("console", (message) => message.type() === "error" && incidents.push(message.text()));
  page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => [home, "data:"].some((start) => request.url().startsWith(start)) || incidents.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(incidents, []);
  });
  return page;
}

/** The driver of Firefox needs `eval`, which the pages forbid. The rest of their policy stays. */
export function forDriver(page) {
  return IS_FIREFOX ? page.replace("script-src", "script-src 'unsafe-eval'") : page;
}

/** Opens a copy of `out/report.html` that is alone in its folder. */
export async function open(test, out, options = {}, hash = "") {
  const copy = join(mkdtempSync(join(folder, "sent-")), "report.html");
  writeFileSync(copy, forDriver(readFileSync(join(folder, out, "report.html"), "utf8")));
  const address = pathToFileURL(copy).href;
  const page = await watchedPage(test, address, options);
  await page.goto(address + hash);
  if (options.javaScriptEnabled !== false) {
    await page.waitForFunction(() => [...document.querySelectorAll(".charts")].every((charts) => charts.firstChild));
  }
  return page;
}

/** The end of the page's address. The driver of Firefox does not hear when the page changes it. */
export function hashOf(page) {
  return page.evaluate(() => location.hash);
}

export function tableOf(page, scenario, name) {
  return page.locator(`#scenario-${scenario} .table`).filter({ has: page.locator("h3", { hasText: new RegExp(`^${name}(:|$)`) }) });
}

/** The header and the rows that a table shows. */
export function cellsOf(table) {
  return table.locator("tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** The CSV files of the tables on the page, by their names. */
export async function csvFiles(page) {
  const links = await page.locator(".table .download").evaluateAll((links) => links.map(({ download, href }) => [download, href]));
  return Object.fromEntries(links.map(([name, address]) => [name, decodeURIComponent(address.slice(address.indexOf(",") + 1))]));
}

/** The bytes of the file that a link downloads. The driver of Firefox hears of no downloads, so there its address is read. */
export async function downloaded(link) {
  if (IS_FIREFOX) return Buffer.from(await (await fetch(await link.getAttribute("href"))).arrayBuffer());
  const [download] = await Promise.all([link.page().waitForEvent("download"), link.click()]);
  return readFileSync(await download.path());
}

/** The name and the bytes of the file that a click on `locator` saves. */
export async function saved(locator) {
  const link = locator.page().evaluate(() => new Promise((resolve) => {
    const click = HTMLAnchorElement.prototype.click;
    HTMLAnchorElement.prototype.click = function () {
      HTMLAnchorElement.prototype.click = click;
      resolve({ name: this.download, href: this.href });
    };
  }));
  await locator.click();
  const { name, href } = await link;
  return { name, bytes: Buffer.from(await (await fetch(href)).arrayBuffer()) };
}

export function attributesOf(locator, name) {
  return locator.evaluateAll((elements, name) => elements.map((element) => element.getAttribute(name)), name);
}

export async function assertChartsAreFinite(page) {
  assert.doesNotMatch(await page.locator(".charts").evaluateAll((all) => all.map((own) => own.innerHTML).join()), /NaN|undefined|Infinity/);
}
