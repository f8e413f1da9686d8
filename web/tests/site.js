// Serves web/dist from a sub-folder, as the plainest file host would, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
];

export async function openSite() {
  const server = createServer(async (request, response) => {
    const name = request.url.replace(/^\/class\//, "") || "index.html";
    const bytes = await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => null);
    response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(bytes);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const address = `http://127.0.0.1:${server.address().port}/class/`;
  return {
    address,
    /** A browser with empty storage, at the size of a Chromebook's page. */
    async visitor(options = {}) {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ viewport: { width: 1366, height: 650 }, permissions, ...options });
      context.setDefaultTimeout(120_000);
      return context;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** The app in one tab. It is all one canvas, so it is worked by places. */
export class Tab {
  faults = [];

  static async open(context, address) {
    const tab = Object.assign(new Tab(), { page: await context.newPage() });
    const { origin } = new URL(address);
    tab.page.on("pageerror", (error) => tab.faults.push(String(error)));
    tab.page.on("console", (line) => line.type() === "error" && tab.faults.push(line.text()));
    tab.page.on("request", (request) => new URL(request.url()).origin === origin || tab.faults.push(request.url()));
    await tab.page.goto(address);
    await tab.until("true");
    return tab;
  }

  status() {
    return this.page.evaluate("finchlab.status()");
  }

  /** Waits for a condition on `run`, which is the status. */
  async until(condition) {
    await this.page.waitForFunction(`(run => run && ${condition})(window.finchlab?.status())`);
    await this.frames();
  }

  async says(text) {
    await this.page.locator("#notice", { hasText: text }).waitFor({ state: "attached" });
  }

  frames(count = 5) {
    return this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  async click(...places) {
    for (const place of places) {
      await this.page.mouse.move(...place);
      await this.frames(2);
      // With frames in between, a slow machine would make this a long press.
      await Promise.all([this.page.mouse.down(), this.page.mouse.up()]);
      await this.frames();
    }
  }

  async drag(from, ...path) {
    const { mouse } = this.page;
    for (const act of [() => mouse.move(...from), () => mouse.down(), ...path.map((to) => () => mouse.move(...to))]) {
      await act();
      await this.frames(2);
    }
    await mouse.up();
    await this.frames();
  }

  /** A finger that comes down on the first place, and is lifted from the last. */
  async touch(...path) {
    const tools = await this.page.context().newCDPSession(this.page);
    const sent = [];
    for (const [index, [x, y]] of path.entries()) {
      sent.push(tools.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [{ x, y }] }));
      if (path.length > 1) await Promise.all(sent).then(() => this.frames(2));
    }
    // A tap waits for nothing, or a slow machine would make it a long press.
    await Promise.all([...sent, tools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] })]);
    await this.frames();
  }

  /** The name and the bytes of the file that `act` downloads. */
  async download(act) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: file.suggestedFilename(), buffer: await readFile(await file.path()) };
  }

  async upload({ name, buffer }) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+o")]);
    await picker.setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  async reload() {
    await this.page.reload();
    await this.until("true");
  }

  async close() {
    assert.deepEqual(this.faults, []);
    await this.page.close({ runBeforeUnload: true });
  }
}
