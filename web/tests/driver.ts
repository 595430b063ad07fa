// Drives the real page as a user does. Controls are found by their labels; see ui::Named.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import puppeteer, { type Browser, type Frame, type KeyInput, type Page, type Viewport } from "puppeteer-core";

import type { Place, Report } from "../src/program.ts";

export const pageFile = fileURLToPath(new URL("../../build/web/phasebox.html", import.meta.url));
const program =
  process.env.PHASEBOX_PROGRAM ?? fileURLToPath(new URL("../../build/release/phasebox", import.meta.url));

export const laptop: Viewport = { width: 1366, height: 768 };
export const phone: Viewport = {
  width: 360,
  height: 740,
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** Runs the desktop program. */
export function desktop(...words: string[]): string {
  const env = { ...process.env, PHASEBOX_PAGE: pageFile };
  return execFileSync(program, words, { encoding: "utf8", env, maxBuffer: 1 << 30, stdio: "pipe" });
}

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export async function eventually<T>(
  what: string,
  look: () => Promise<T | undefined | false> | T | undefined | false,
): Promise<T> {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const found = await look();
    if (found !== undefined && found !== false) return found;
    assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
    await sleep(20);
  }
}

/** The program, in a tab or in a frame of one. */
export class Tab {
  readonly page: Page;
  readonly frame: Frame;
  private readonly corner: Place;

  constructor(page: Page, frame = page.mainFrame(), corner: Place = { x: 0, y: 0 }) {
    this.page = page;
    this.frame = frame;
    this.corner = corner;
  }

  /** How things stand once all input has been taken. */
  async probe(runTo?: number): Promise<Report> {
    const ask = (t?: number): Promise<Report | undefined> =>
      this.frame.evaluate(async (time) => window.phasebox?.probe(time), t);
    await eventually("the program", async () => (await ask(runTo))?.settled);
    return eventually("a frame", ask);
  }

  until(what: string, holds: (report: Report) => unknown): Promise<Report> {
    return eventually(what, async () => {
      const report = await this.probe();
      return Boolean(holds(report)) && report;
    });
  }

  notice(words: RegExp): Promise<Report> {
    return this.until(String(words), (report) => report.notices.some((notice) => words.test(notice)));
  }

  async runTo(t: number): Promise<void> {
    await this.probe(t);
    await this.until(`t = ${String(t)}`, (report) => report.clock === t);
  }

  /** A place in a control, by shares of its width and height. The name's first parts may be left out. */
  async placeIn(name: string, across = 0.5, down = 0.5): Promise<Place> {
    const [left, top, right, bottom] = await eventually(`the control ${name}`, async () => {
      const { controls } = await this.probe();
      return controls[name] ?? Object.entries(controls).find(([key]) => key.endsWith(`/${name}`))?.[1];
    });
    return {
      x: this.corner.x + left + across * (right - left),
      y: this.corner.y + top + down * (bottom - top),
    };
  }

  async click(...names: string[]): Promise<void> {
    for (const name of names) {
      const { x, y } = await this.placeIn(name);
      await this.page.mouse.move(x, y);
      await this.probe();
      await this.page.mouse.click(x, y);
      await this.probe();
    }
  }

  async tap(...names: string[]): Promise<void> {
    for (const name of names) {
      const { x, y } = await this.placeIn(name);
      // In one go, or a slow frame in between would make a long press of it.
      const session = await this.page.createCDPSession();
      await session.send("Input.synthesizeTapGesture", { x, y, duration: 0, gestureSourceType: "touch" });
      await this.probe();
    }
  }

  async drag(from: Place, to: Place): Promise<void> {
    const { mouse } = this.page;
    const steps = [
      (): Promise<void> => mouse.move(from.x, from.y),
      (): Promise<void> => mouse.down(),
      (): Promise<void> => mouse.move(to.x, to.y, { steps: 2 }),
      (): Promise<void> => mouse.up(),
    ];
    for (const step of steps) {
      await step();
      await this.probe();
    }
  }

  /** As in press("Control", "s"). */
  async press(...keys: KeyInput[]): Promise<void> {
    const { keyboard } = this.page;
    // In one go, or after a slow frame in between the key would repeat.
    await Promise.all([
      ...keys.map((key) => keyboard.down(key)),
      ...keys.toReversed().map((key) => keyboard.up(key)),
    ]);
    await this.probe();
  }

  async type(text: string): Promise<void> {
    await this.frame.waitForSelector("textarea:focus");
    await this.page.keyboard.type(text);
    await this.probe();
  }

  /** For the test's own use of it. */
  async allowClipboard(): Promise<void> {
    const grants = ["clipboard-read", "clipboard-write"].map((name) => ({
      permission: { name },
      state: "granted" as const,
    }));
    await this.page.browserContext().setPermission(new URL(this.page.url()).origin, ...grants);
  }

  /** What a screen reader finds in a part of the page. */
  text(id: string): Promise<string> {
    return this.frame.$eval(`#${id}`, (element) => element.textContent);
  }

  /** Starts a scene with one spring, which is then unsaved. */
  async buildPendulum(): Promise<void> {
    await this.press("Alt", "n");
    await this.click("Spring");
    await this.drag(await this.placeIn("Scene", 0.4, 0.25), await this.placeIn("Scene", 0.55, 0.5));
  }
}

export interface Rig {
  /** A scratch folder, which is served, and takes the downloads. */
  folder: string;
  /** Two origins that serve it, and the page as /phasebox.html. */
  site: string;
  otherSite: string;
  requests: string[];
  newPage(viewport?: Viewport): Promise<Page>;
  open(address: string, viewport?: Viewport, prepare?: () => void): Promise<Tab>;
  /** Takes a file out of the downloads. */
  downloaded(name: string): Promise<Buffer>;
}

function launch(kind: "chrome" | "firefox", folder: string): Promise<Browser> {
  if (kind === "firefox") {
    return puppeteer.launch({
      browser: kind,
      executablePath: onPath("firefox-esr", "firefox"),
      headless: false,
      extraPrefsFirefox: {
        "webgl.force-enabled": true,
        "browser.download.dir": folder,
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": false,
      },
    });
  }
  return puppeteer.launch({
    executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
    downloadBehavior: { policy: "allow", downloadPath: folder },
    args: [
      ...[
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-quic",
        "--disable-component-update",
      ],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });
}

/** A browser and a server for one file's tests. A test fails if the page throws, or WebGL complains. */
export function useRig(kind: "chrome" | "firefox" = "chrome"): Rig {
  const folder = mkdtempSync(join(tmpdir(), "phasebox-"));
  const pages: Page[] = [];
  const errors: string[] = [];
  let browser: Browser;
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const file = path === "/phasebox.html" ? pageFile : join(folder, path);
    rig.requests.push(path);
    response.writeHead(existsSync(file) ? 200 : 404, { "Content-Type": "text/html" });
    response.end(existsSync(file) ? readFileSync(file) : "");
  });
  const rig: Rig = {
    folder,
    site: "",
    otherSite: "",
    requests: [],
    async newPage(viewport = laptop) {
      const page = await browser.newPage();
      pages.push(page);
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on("console", (message) => {
        if (/Error|INVALID_(ENUM|VALUE)|Content Security/.test(message.text())) errors.push(message.text());
      });
      page.setDefaultTimeout(60_000);
      await page.setViewport(viewport);
      return page;
    },
    async open(address, viewport, prepare) {
      const page = await rig.newPage(viewport);
      if (prepare) await page.evaluateOnNewDocument(prepare);
      await page.goto(new URL(address, `${rig.site}/phasebox.html`).href);
      const tab = new Tab(page);
      await tab.probe();
      return tab;
    },
    async downloaded(name) {
      const file = join(folder, name);
      await eventually(`the download ${name}`, () => existsSync(file) && statSync(file).size > 0);
      const bytes = readFileSync(file);
      rmSync(file);
      return bytes;
    },
  };

  before(async () => {
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    const port = String((server.address() as AddressInfo).port);
    Object.assign(rig, { site: `http://127.0.0.1:${port}`, otherSite: `http://localhost:${port}` });
    browser = await launch(kind, folder);
  });
  afterEach(async () => {
    for (const page of pages.splice(0)) {
      if (page.isClosed()) continue;
      await page.evaluate("try { localStorage.clear() } catch {}");
      await page.close();
    }
    rig.requests.length = 0;
    assert.deepEqual(errors.splice(0), []);
  });
  after(async () => {
    await browser.close();
    server.close();
    rmSync(folder, { recursive: true });
  });
  return rig;
}
