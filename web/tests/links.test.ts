// Links, frames and pages: there and back, and from someone who means no good.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import { TargetType } from "puppeteer-core";

import { Tab, desktop, eventually, useRig } from "./driver.ts";

const rig = useRig();

function linkTo(text: string): string {
  return `#scene=${deflateRawSync(text).toString("base64url")}`;
}

function follow(tab: Tab, fragment: string): Promise<string> {
  return tab.page.evaluate((hash) => (location.hash = hash), fragment);
}

async function share(tab: Tab, button: string): Promise<string> {
  await tab.allowClipboard();
  await tab.click("File", "Share...", `Share/${button}`);
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

test("a link there and back", async () => {
  const tab = await rig.open(
    desktop("link", "spiral", "--site", `${rig.site}/phasebox.html?key=secret`).trim(),
  );
  await tab.click("dt value");
  await tab.type("0.037");
  await tab.press("Enter");
  await tab.press("Alt", "t");
  await tab.until("the step", ({ dt }) => dt === 0.037);
  const link = await share(tab, "Copy the link");
  const [, site, letters] = /^(.*)#scene=([\w-]+)&theme=light$/.exec(link) ?? [];
  assert.equal(site, `${rig.site}/phasebox.html`);

  const file = join(rig.folder, "back.toml");
  writeFileSync(file, inflateRawSync(Buffer.from(letters ?? "", "base64url")));
  assert.match(desktop("simulate", file, "--until", "1", "--json"), /"dt": ?0\.037/);
  await tab.page.close();
  const report = await (await rig.open(link.replace(rig.site, rig.otherSite))).probe();
  assert.deepEqual([report.dt, report.dark, report.notices], [0.037, false, []]);
});

test("a lecture as one file, and that file shared again", async () => {
  const title = '</script><script>throw Error("ran")</script><!--';
  writeFileSync(
    join(rig.folder, "guest.toml"),
    "[[particle]]\nposition = [0, 1]\n[simulation]\ndt = 0.125\n",
  );
  const lecture = join(rig.folder, "lecture.toml");
  writeFileSync(lecture, `title = '${title}'\n[[slide]]\ntitle = '${title}'\nscene = "guest.toml"\n`);
  desktop("page", lecture, "--out", join(rig.folder, "first.html"));

  const tab = await rig.open("/first.html");
  await tab.click("File", "Share...", "Share/Save as a web page...", "Files/Save");
  writeFileSync(join(rig.folder, "second.html"), await rig.downloaded("shared.html"));
  await tab.page.close();

  const copy = await rig.open("/second.html#slide=1");
  await copy.until("the guest", ({ dt }) => dt === 0.125);
  assert.equal(await copy.page.title(), `${title} - Phasebox`);
  await eventually("the slide", async () => (await copy.text("story")) === title);
  assert.deepEqual(rig.requests, ["/first.html", "/second.html"]);
});

test("a frame in another site's page", async () => {
  const author = await rig.open("");
  const code = await share(author, "Copy frame code");
  await author.page.close();
  writeFileSync(join(rig.folder, "course.html"), `<body style="margin: 0; height: 3000px">${code}`);
  const page = await rig.newPage();
  await page.goto(`${rig.otherSite}/course.html`);
  const tab = new Tab(page, await page.waitForFrame((frame) => frame.url().startsWith(rig.site)));
  const { zoom, controls } = await tab.until("the run", ({ clock }) => clock > 0);
  assert.equal(controls.File, undefined);

  const scene = await tab.placeIn("Scene");
  await page.mouse.move(scene.x, scene.y);
  await page.mouse.wheel({ deltaY: 100 });
  await page.waitForFunction(() => scrollY === 100);
  await page.evaluate("scrollTo(0, 0)");
  await tab.click("Pause");
  await page.mouse.move(scene.x, scene.y);
  await page.mouse.wheel({ deltaY: 100 });
  await tab.until("the zoom", (report) => report.zoom < 0.9 * zoom);
  assert.equal(await page.evaluate("scrollY"), 0);

  await tab.drag(await tab.placeIn("dt", 0.5), await tab.placeIn("dt", 0.3));
  const { dt } = await tab.until("a smaller step", (report) => report.dt < 0.05);
  const { x, y } = await tab.placeIn("Open in Phasebox");
  await page.mouse.click(x, y);
  const opened = await page
    .browser()
    .waitForTarget((target) => target.type() === TargetType.PAGE && target.url().includes("#scene="));
  const whole = new Tab(await opened.asPage());
  assert.equal((await whole.until("the whole program", (report) => report.controls.File)).dt, dt);
  await whole.page.close();
});

test("a bad link says what is wrong with it", async () => {
  const good = desktop("link", "spiral").trim();
  const tab = await rig.open(good.slice(0, 200));
  await tab.notice(/cut short/);
  const links = [
    [`${good.slice(0, 100)}*${good.slice(100)}`, /damaged/],
    [linkTo(" ".repeat(500e6)), /too long/],
    [linkTo("[[particle]]\nmas = 1\n"), /Line 2: .*mass/],
    [linkTo('[[grid]]\nname = "g"\ncount = [2000, 2000]\n'), /4,000,000 particles/],
    ["#open=spirl", /did you mean "spiral"/],
    ["#open=lesson-euler&slide=99", /slide 99/],
  ] as const;
  for (const [link, message] of links) {
    await follow(tab, link);
    await tab.notice(message);
  }
});

test("a link asks before it takes the place of unsaved work", async () => {
  const tab = await rig.open("");
  await tab.buildPendulum();
  await follow(tab, "#open=pendulum");
  await tab.click("Cancel");
  assert.equal(await tab.page.title(), "Untitled - Phasebox");
  await follow(tab, "#open=epidemic");
  await tab.click("Don't save");
  await eventually("the link's scene", async () => /epidemic/i.test(await tab.page.title()));
});

test("a step that takes minutes leaves the page alive", async () => {
  const stars =
    "[world]\nattraction = 1\n[[cloud]]\nname = 'c'\ncount = 100000\nradius = 0\nmin = [0, 0]\nmax = [1, 1]\n";
  const tab = await rig.open("");
  await follow(tab, linkTo(`title = "Stars"\n${stars}`));
  await eventually("the heavy scene", async () => (await tab.page.title()) === "Stars - Phasebox");
  await tab.page.keyboard.press("Space");
  await tab.page.waitForFunction(async () => (await window.phasebox?.probe())?.playing === false);
});
