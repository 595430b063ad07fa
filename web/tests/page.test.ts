// The page as a whole: how it starts, and a student's first ten minutes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { eventually, pageFile, useRig } from "./driver.ts";
import { takeTheTour } from "./tour.ts";

const rig = useRig();

test("it is under 4 MB compressed", () => {
  assert.ok(gzipSync(readFileSync(pageFile)).length < 4e6);
});

test("it opens from disk, offline, and asks for nothing", async () => {
  const page = await rig.newPage();
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.setOfflineMode(true);
  const address = `${pathToFileURL(pageFile).href}#open=pendulum`;
  await page.goto(address);
  await page.waitForSelector("#cover[hidden]");
  assert.match(await page.title(), /pendulum.* - Phasebox$/i);
  assert.deepEqual(
    asked.filter((url) => !url.startsWith("data:")),
    [address],
  );
});

test("it says so if there is no WebGL2", async () => {
  const page = await rig.newPage();
  await page.evaluateOnNewDocument("HTMLCanvasElement.prototype.getContext = () => null");
  await page.goto(`${rig.site}/phasebox.html`);
  assert.match(await page.$eval("#cover:not([hidden])", (cover) => cover.textContent), /WebGL2.*lacks/);
});

test("the first ten minutes", async () => {
  await takeTheTour(rig, await rig.open(""));
  assert.deepEqual(rig.requests, ["/phasebox.html"]);
});

test("a lesson, as a screen reader also finds it", async () => {
  const tab = await rig.open("#open=lesson-euler&slide=2");
  const second = await eventually("the slide's text", async () => (await tab.text("story")) || undefined);
  assert.match(await tab.text("lanes"), /Euler.* has taken \d+ steps/);
  await tab.press("F5");
  await tab.until("presenter mode", ({ controls }) => !controls.File);
  await tab.press("PageUp");
  await eventually("the slide before", async () => (await tab.text("story")) !== second);
  while (!(await tab.probe()).controls["Next lesson"]) await tab.press("PageDown");
  const title = await tab.page.title();
  await tab.click("Next lesson");
  await eventually("the next lesson", async () => (await tab.page.title()) !== title);
});

test("copy and paste use the system's clipboard", async () => {
  const tab = await rig.open("#open=spiral");
  await tab.allowClipboard();
  await tab.press("Space");
  await tab.page.evaluate(() => navigator.clipboard.writeText("0.25"));
  await tab.click("dt value");
  await tab.frame.waitForSelector("textarea:focus");
  await tab.probe(); // A field takes shortcuts from its third frame on, which no hand would beat.
  await tab.press("Control", "v");
  await tab.type("5");
  await tab.press("Control", "a");
  await tab.press("Control", "c");
  await tab.press("Enter");
  assert.equal(await tab.page.evaluate(() => navigator.clipboard.readText()), "0.255");
  assert.equal((await tab.until("the pasted step", ({ dt }) => dt !== 0.1)).dt, 0.255);
});

test("Cmd works on a Mac", async () => {
  const tab = await rig.open("", undefined, () => {
    Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (Macintosh)" });
  });
  await tab.press("Meta", "e");
  await tab.placeIn("Export/Trajectories");
});

test("paused, it draws nothing, and a lost context comes back", async () => {
  const tab = await rig.open("");
  await tab.runTo(5);
  await tab.until("the analyses", ({ busy }) => !busy);
  await sleep(2000);
  const before = await tab.page.screenshot();
  const gl = await tab.page.evaluateHandle(() => ({
    context: document.querySelector("canvas")?.getContext("webgl2"),
  }));
  const cleared = await gl.evaluate(async ({ context }) => {
    let count = 0;
    Object.assign(context ?? {}, { clear: () => count++ });
    await new Promise((done) => setTimeout(done, 2500));
    Reflect.deleteProperty(context ?? {}, "clear");
    return count;
  });
  assert.equal(cleared, 0);

  const loser = await gl.evaluateHandle(({ context }) => ({
    extension: context?.getExtension("WEBGL_lose_context"),
  }));
  await loser.evaluate(({ extension }) => extension?.loseContext());
  await tab.page.waitForSelector("#cover:not([hidden])");
  await loser.evaluate(({ extension }) => extension?.restoreContext());
  await tab.page.waitForSelector("#cover[hidden]");
  await eventually("the same picture", async () => Buffer.from(await tab.page.screenshot()).equals(before));
});

test("a browser with no coroutines gets the same results", async () => {
  const tab = await rig.open("", undefined, () => Reflect.deleteProperty(WebAssembly, "Suspending"));
  await tab.runTo(2);
  await tab.press("Control", "e");
  await tab.click("Export/Convergence", "Files/Save");
  assert.match(String(await rig.downloaded("spiral-convergence.csv")), /rk4|Runge/);
});
