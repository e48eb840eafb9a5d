// The licence notices of all that the site bundles: the packages in its script, and the crates in its engine.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, authors: string[], folder: string }} Part */

const TARGET = "wasm32-unknown-unknown";
const NOTICE_NAME = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const STANDARD_LIBRARY = "The Rust standard library (MIT OR Apache-2.0), by the Rust Project Developers";

/**
 * @param {string[]} files
 * @returns {Part[]} the npm packages that they are of
 */
function packagesOf(files) {
  const folders = new Set(files.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return [...folders].map((folder) => ({ authors: [], ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }));
}

/** @returns {Part[]} the crates of others that the engine is linked with */
function crates() {
  const cargo = (/** @type {string[]} */ ...words) => execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: 1 << 26 });
  const tree = cargo("tree", "--package=dealodds-wasm", `--target=${TARGET}`, "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {(Part & { source: string | null, manifest_path: string })[]} */
  const all = JSON.parse(cargo("metadata", "--format-version=1", `--filter-platform=${TARGET}`)).packages;
  const own = all.filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`));
  return own.map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function noticesIn(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile() && NOTICE_NAME.test(entry.name));
  return files.map(({ name }) => readFileSync(join(folder, name), "utf8").replaceAll("\r", "").trim());
}

/**
 * @param {string[]} bundledFiles the inputs of the site's scripts
 * @returns {string} a list of the parts, and then each different notice once
 */
export function licences(bundledFiles) {
  const parts = [...packagesOf(bundledFiles), ...crates()].sort((a, b) => a.name.localeCompare(b.name, "en"));
  /** @type {Map<string, string[]>} */
  const holders = new Map();
  const lines = [STANDARD_LIBRARY];
  for (const { name, version, license, authors, folder } of parts) {
    const notices = noticesIn(folder);
    for (const notice of notices) holders.set(notice, [...(holders.get(notice) ?? []), name]);
    // With no notice of its own, its authors and the licence's name are all that it says.
    const by = notices.length === 0 && authors.length > 0 ? `, by ${authors.map((author) => author.replace(/ <.*/, "")).join(", ")}` : "";
    lines.push(`${name} ${version} (${license})${by}`);
  }
  const notices = [...holders].map(([notice, names]) => `${"=".repeat(80)}\n${[...new Set(names)].join(", ")}\n\n${notice}\n`);
  // The mark tells a browser the encoding, which a plain file host does not.
  return ["\ufeffThis site bundles the software below. Its licences and notices follow the list.\n", ...lines, "", ...notices].join("\n");
}
