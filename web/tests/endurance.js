// Works the built page at random, and then checks that it still evolves: `npm run endurance -- SEED ACTIONS`.

import assert from "node:assert/strict";
import { Tab, openSite } from "./site.js";

const KEYS = ["Space", "s", "n", "r", "t", "t", "ArrowUp", "ArrowDown", "l", "c", "1", "2", "3", "4", "Escape", "Escape", "Enter"];
const LINKS = ["preset=flappy-neat", "preset=mouse", "preset=formula&evolution.strategy=cma_es", "preset=maze"];
const MAZES = ["XXXXX\nX@-oX\nX-X$X\nXXXXX", "S..\n.#.\n..G", "[[0, 1, 0], [0, 1, 0], [0, 0, 0]]"];

let [state = 1, actions = 1000] = process.argv.slice(2).map(Number);
/** @param {number} end */
const below = (end) => (state = (state * 48271) % 2147483647) % end;
/** @param {string[]} items */
const any = (items) => items[below(items.length)];
const place = () => [below(1366), below(650)];

const site = await openSite();
const context = await site.visitor();
await context.addInitScript(() => {
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const usual = WebAssembly[name];
    WebAssembly[name] = async (...call) => {
      const result = await usual(...call);
      window.memory = (result.instance ?? result).exports.memory;
      return result;
    };
  }
});
const tab = await Tab.open(context, site.address);
const { page } = tab;
page.on("filechooser", () => {});

/** @param {string} text */
function drop(text) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "maze.txt"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}

for (let action = 1; action <= actions; action++) {
  const kind = below(40);
  if (kind == 0) await page.evaluate((fields) => (location.hash = fields), `${any(LINKS)}&seed=${action}`);
  else if (kind == 1) await page.evaluate(drop, any(MAZES));
  else if (kind < 16) await page.keyboard.press(any(KEYS));
  else if (kind < 36) await page.mouse.click(...place());
  else await tab.drag(place(), place());
  await tab.frames(2);
  assert.deepEqual(tab.faults, []);
  if (action % 250 == 0) console.log(`${await page.evaluate("memory.buffer.byteLength >> 20")} MB after ${action} actions`);
}

await tab.press("Escape", "Escape", "Escape");
await page.evaluate(() => (location.hash = "preset=peaks&seed=5&evolution.population=60"));
await tab.until("run.scene == 'peaks' && run.generations < 9");
await tab.press("t");
await tab.until("run.digest == '3bfbe2f70260487a'");
await tab.close();
await site.close();
