// Times the live page beside the program on one thread, for docs/performance.md. Give it a release build in DEALODDS.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { freshResults, openLive, pick, press } from "./live_support.js";
import { csvFiles, dealodds, folder, PROJECT } from "./support.js";

const ROUNDS = 3;
const SCENARIOS = ["preference/clean_games", "preference/special_deals", "poker/omaha", "blackjack/best_play"];

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

test("the speed of the page", async (t) => {
  for (const path of SCENARIOS) {
    const name = path.split("/")[1];
    let [inPage, inProgram] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      const run = () => dealodds("run", join(PROJECT, "scenarios", `${path}.toml`), "--threads=1", "--fresh", "--quiet");
      inProgram = Math.min(inProgram, await seconds(run));

      // A text with an error leaves the page idle, and with no tables that it could use again.
      const page = await openLive(t, { text: "=" });
      await page.getByRole("alert").waitFor();
      await pick(page, name);
      await press(page, "Run");
      await freshResults(page, 600_000);
      inPage = Math.min(inPage, Number((await page.locator(".status [role=status]").textContent()).match(/[\d.]+/)));
      for (const [file, text] of Object.entries(await csvFiles(page))) {
        assert.equal(text, readFileSync(join(folder, "results", file.replace("-", "/")), "utf8"));
      }
    }
    console.log(`| ${name} | ${inPage.toFixed(2)} s | ${inProgram.toFixed(2)} s | ${(inPage / inProgram).toFixed(1)}× |`);
  }
});
