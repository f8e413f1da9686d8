// The built page, as people use it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, test } from "node:test";
import { Tab, openSite } from "./site.js";

const FILE_MENU = [28, 18];
const SAVE_SETTINGS = [64, 193];
const COPY_LINK = [46, 274];
const CONTINUE = [498, 55];
const DRAW = [386, 110];
const GAP_SLIDER = [[164, 330], [190, 330], [230, 330]];

const site = await openSite();
const visitors = [];
after(() => site.close());
afterEach(() => Promise.all(visitors.splice(0).map((visitor) => visitor.close())));

async function visitor(options) {
  visitors.push(await site.visitor(options));
  return visitors.at(-1);
}

async function open(fields, context) {
  return Tab.open(context ?? (await visitor()), `${site.address}#${fields}`);
}

async function solve(tab) {
  await tab.press("t");
  await tab.until("run.solved");
  return tab.status();
}

async function savedSettings(tab) {
  return (await tab.download(() => tab.click(FILE_MENU, SAVE_SETTINGS))).buffer.toString();
}

/** Goes to another address without loading the page again, as pasting a link does. */
function follow(tab, fields) {
  return tab.page.evaluate((fields) => (location.hash = fields), fields);
}

test("Turbo gives the command line's digests, with no first click", async () => {
  const tab = await open("");
  for (const [scene, generations, digest] of [
    ["maze", 14, "83480dc1df394ea8"],
    ["flappy", 12, "2b4f1f4221e9237f"],
    ["peaks", 9, "3bfbe2f70260487a"],
  ]) {
    await follow(tab, `preset=${scene}&seed=5&evolution.population=60`);
    await tab.until(`run.scene == "${scene}"`);
    assert.deepEqual(await solve(tab), { scene, generations, solved: true, digest });
  }
  const figure = await tab.download(() => tab.click([1022, 503], [505, 398]));
  assert.deepEqual([figure.name, figure.buffer.toString("latin1", 1, 4), figure.buffer.readUInt32BE(16)], ["figure.png", "PNG", 1920]);
  await tab.press("2");
  assert.equal((await tab.status()).digest, "83480dc1df394ea8");
  await tab.close();
});

test("a slider's edit is in the copied link, and in a download that opens again", async () => {
  const tab = await open("preset=flappy-textbook&seed=2");
  await tab.press("Space", "n");
  await tab.until("run.generations > 0");
  await tab.drag(...GAP_SLIDER);
  assert.match(await savedSettings(tab), /gap: 260,/);
  const solved = await solve(tab);
  await tab.click(FILE_MENU, COPY_LINK);
  await tab.says("Copied a link");
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  const run = await tab.download(() => tab.click(FILE_MENU, [64, 247]));
  await tab.close();

  const other = await Tab.open(await visitor(), link);
  assert.deepEqual(await solve(other), solved);
  await other.press("r");
  await other.until("!run.solved");
  await other.upload(run);
  await other.until("run.solved");
  assert.deepEqual(await other.status(), solved);
  await other.close();
});

test("a dropped maze opens, and a bad file or link changes nothing", async () => {
  const tab = await open("preset=peaks&seed=1");
  const solved = await solve(tab);
  await tab.upload({ name: "<b>bird.ron", buffer: Buffer.from("Champion(") });
  await tab.says("<b>bird.ron: line 1");
  await follow(tab, "preset=maze&packed=eNrz");
  await tab.says("damaged or cut off");
  assert.deepEqual(await tab.status(), solved);
  await tab.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["S..\n.#.\n..G\n"], "maze.txt"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await tab.until("run.scene == 'maze'");
  await tab.close();
});

test("champions are named with an input method, ranked together and exported", async () => {
  const tab = await open("");
  const tools = await tab.page.context().newCDPSession(tab.page);
  const files = [];
  for (const [fields, name] of [["seed=1", "小鸟"], ["seed=2&world.gap=300", "懒鸟"]]) {
    await follow(tab, `preset=flappy&${fields}`);
    await tab.until("!run.solved");
    await solve(tab);
    await tab.press("Control+s", "x");
    await tools.send("Input.imeSetComposition", { text: "niao", selectionStart: 4, selectionEnd: 4 });
    await tools.send("Input.insertText", { text: name });
    await tab.frames();
    files.push({ ...(await tab.download(() => tab.press("Enter"))), mimeType: "text/plain" });
    assert.equal(files.at(-1).name, `x${name}.ron`);
  }
  const code = await tab.download(() => tab.click(FILE_MENU, [64, 139], [240, 193]));
  const think = new Function(`${code.buffer}; return think;`)();
  assert.ok(think([-0.3, 0.2, 0.5, 0.5])[0] > think([0.2, -0.3, 0.5, -0.5])[0]);

  const [picker] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.click([148, 18], [190, 112], [320, 139])]);
  await picker.setFiles([...files, { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") }]);
  await tab.frames(20);
  let csv;
  tab.page.once("download", (file) => (csv = file));
  while (!csv) await tab.click([540, 60]);
  assert.match(await readFile(await csv.path(), "utf8"), /\n1,"x小鸟".*\n2,"x懒鸟".*\n.*not a champion.*notes.txt/);
  await tab.close();
});

test("a run and a drawing in two tabs survive hiding and a reload", async () => {
  const context = await visitor();
  const first = await open("preset=peaks&seed=1", context);
  const solved = await solve(first);
  const second = await open("preset=maze-textbook&seed=1", context);
  await first.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  const undrawn = await savedSettings(second);
  await second.press("Space", "Escape");
  await second.click(DRAW, [840, 190]);
  const drawn = await savedSettings(second);
  assert.notEqual(drawn, undrawn);

  assert.equal(second.page.url(), site.address);
  await second.reload();
  await second.click(CONTINUE);
  await second.frames(10);
  assert.equal(await savedSettings(second), drawn);
  await second.press("3");
  assert.deepEqual(await second.status(), solved);
  await first.close();
  await second.close();
});

test("with blocked or full storage, the page says so and carries on", async () => {
  const blocked = await visitor();
  await blocked.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  const tab = await open("preset=peaks", blocked);
  await tab.says("storage is blocked");
  await solve(tab);
  await tab.close();

  const context = await visitor();
  const tools = await context.newCDPSession(await context.newPage());
  await tools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.address).origin, quotaSize: 20_000 });
  const full = await open("preset=flappy-textbook&seed=1&evolution.population=1000", context);
  await solve(full);
  await full.press("r");
  await full.says("storage is full");
  await solve(full);
  await full.close();
});

test("a finger moves a slider, picks a field to type in and switches scene", async () => {
  const context = await visitor({ hasTouch: true });
  const tab = await open("preset=flappy&seed=1", context);
  await tab.touch(...GAP_SLIDER);
  const file = await tab.download(() => tab.touch(FILE_MENU).then(() => tab.touch(SAVE_SETTINGS)));
  assert.match(file.buffer.toString(), /gap: 260,/);
  await tab.touch([246, 330]);
  await tab.touch([246, 330]);
  assert.equal(await tab.page.evaluate("document.activeElement.tagName"), "INPUT");
  await tab.press("Control+a", "9", "9", "Enter");
  assert.match(await savedSettings(tab), /gap: 99,/);
  await tab.touch([376, 18]);
  await tab.until("run.scene == 'peaks'");
  await tab.close();
});

test("a browser that cannot run it is told why", async () => {
  for (const [hinder, words] of [
    [(page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)), "WebGL 2"],
    [(page) => page.addInitScript(() => delete window.WebAssembly), "too old"],
    [(page) => page.route("**/finchlab.bin", (route) => route.abort()), "could not be downloaded"],
    [(page) => page.route("**/start.js", (route) => route.abort()), "needs JavaScript"],
  ]) {
    const page = await (await visitor()).newPage();
    await hinder(page);
    await page.goto(site.address);
    await page.getByText(words).waitFor();
  }
});
