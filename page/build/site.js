// Bundles the live page. It takes the folder that wasm-bindgen has written, and the folder for the site.
//
// Every file but `index.html` and the licences has a hash of its contents in its name. So a browser that has kept a
// file of an earlier version cannot mix it with those of this one.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";

import { build } from "esbuild";

import { licences } from "./licences.js";

const PAGE = join(import.meta.dirname, "..");
const HASHED_NAME = /^(dealodds|worker|main|style)-[0-9a-f]{12}\.(wasm|js|css)$/;
const [glue, site] = process.argv.slice(2);
/** @type {string[]} */
const bundledFiles = [];

/**
 * @param {string} name
 * @param {Uint8Array} contents
 * @returns {string} the name that it has got
 */
function writeHashed(name, contents) {
  const hash = createHash("sha256").update(contents).digest("hex").slice(0, 12);
  const hashed = name.replace(extname(name), `-${hash}$&`);
  writeFileSync(join(site, hashed), contents);
  return hashed;
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<string>} the name of the bundle
 */
async function bundle(entry, options) {
  const common = { absWorkingDir: PAGE, entryPoints: [entry], bundle: true, minify: true, logLevel: /** @type {const} */ ("warning") };
  const { outputFiles, metafile } = await build({ ...common, ...options, write: false, metafile: true });
  bundledFiles.push(...Object.keys(metafile.inputs).map((path) => join(PAGE, path)));
  return writeHashed(entry, outputFiles[0].contents);
}

for (const earlier of readdirSync(site).filter((name) => HASHED_NAME.test(name))) rmSync(join(site, earlier));

const wasm = writeHashed("dealodds.wasm", readFileSync(join(glue, "dealodds_wasm_bg.wasm")));
const worker = await bundle("worker.js", { alias: { "dealodds-wasm": join(glue, "dealodds_wasm.js") } });
const names = join(glue, "files.js");
writeFileSync(names, `export const WASM_FILE = "${wasm}";\nexport const WORKER_FILE = "${worker}";\n`);
const main = await bundle("main.js", { format: "esm", loader: { ".toml": "text" }, alias: { "dealodds-files": names } });
const style = await bundle("style.css", {});

const index = readFileSync(join(PAGE, "index.html"), "utf8");
writeFileSync(join(site, "index.html"), index.replace('"main.js"', `"${main}"`).replace('"style.css"', `"${style}"`));
writeFileSync(join(site, "licences.txt"), licences(bundledFiles));
