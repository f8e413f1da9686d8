// Times the built page, and the longest that it goes without answering: `npm run speed`.

import { Tab, openSite } from "./site.js";

const PIN = [500, 88];
const RUN_COMPARISON = [372, 141];
const MUTATION_RATE = [[180, 109], [190, 109]];

const site = await openSite();

/** `start` sets work going. It has ended when it has asked for no turn in a second. */
async function time(name, fields, prepare, start) {
  const context = await site.visitor();
  await context.addInitScript(() => {
    const usual = window.setTimeout;
    window.turns = [];
    window.pauses = [];
    window.setTimeout = (...call) => (call.length == 1 && turns.push(performance.now()), usual(...call));
    new PerformanceObserver((list) => pauses.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  });
  const tab = await Tab.open(context, `${site.address}#seed=1&${fields}`);
  await tab.press("Space");
  await prepare(tab);
  await tab.page.waitForTimeout(1000);
  await tab.page.evaluate(() => (turns.length = pauses.length = 0));
  await start(tab);
  await tab.page.waitForFunction(() => performance.now() - turns.at(-1) > 1000, null, { polling: 200 });
  const [span, pause] = await tab.page.evaluate(() => [turns.at(-1) - turns[0], Math.max(50, ...pauses)]);
  console.log(`${name}: ${(span / 1000).toFixed(1)} s, with no pause over ${Math.round(pause)} ms`);
  await context.close();
}

const nothing = () => {};
const turbo = (tab) => tab.press("t");
async function pinAndChange(tab) {
  await tab.press("c");
  await tab.click(PIN);
  await tab.drag(...MUTATION_RATE);
}

await time("2 x 100 runs of flappy-textbook", "preset=flappy-textbook", pinAndChange, (tab) => tab.click(RUN_COMPARISON));
await time("Turbo on flappy", "preset=flappy", nothing, turbo);
await time("Turbo on flappy-arcade", "preset=flappy-arcade", nothing, turbo);
await time("Turbo on 10,000 birds", "preset=flappy&evolution.population=10000", nothing, turbo);
await time("Turbo on brains of 32 and 32 neurons", "preset=flappy&brain.hidden=[32,32]", nothing, turbo);
await site.close();
