// Fingers on a phone's screen.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { Place } from "../src/program.ts";
import { type Tab, eventually, phone, useRig } from "./driver.ts";

const rig = useRig();

/** Each finger goes from its first place to its second. */
async function swipe(tab: Tab, ...fingers: [Place, Place][]): Promise<void> {
  const session = await tab.page.createCDPSession();
  const touch = (type: "touchStart" | "touchMove", share: number): Promise<void> => {
    const touchPoints = fingers.map(([from, to], id) => ({
      id,
      x: from.x + share * (to.x - from.x),
      y: from.y + share * (to.y - from.y),
    }));
    return session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await Promise.all([touch("touchStart", 0), touch("touchMove", 0.5)]);
  await tab.probe();
  await touch("touchMove", 1);
  await tab.probe();
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("a phone gets the small layout, and taps, drags, pinches and scrolls", async () => {
  const tab = await rig.open("", phone);
  await tab.tap("Pause");
  const { zoom, controls } = await tab.until("the pause", ({ playing }) => !playing);
  assert.ok(controls.Menu && !controls.File);

  await swipe(tab, [await tab.placeIn("dt", 0.5), await tab.placeIn("dt", 0.3)]);
  const { dt } = await tab.until("a smaller step", (report) => report.dt < 0.05);

  const at = (across: number): Promise<Place> => tab.placeIn("Scene", across);
  await swipe(tab, [await at(0.4), await at(0.3)], [await at(0.6), await at(0.7)]);
  await tab.until("twice the size", (report) => Math.abs(report.zoom / zoom - 2) < 0.05);

  const slider = await tab.placeIn("dt", 0.8);
  await swipe(tab, [slider, { x: slider.x, y: slider.y - 150 }]);
  assert.equal((await tab.until("the sheet to scroll", (report) => !report.controls.dt)).dt, dt);
});

test("a long press gives the menu, and a tap what hovering does", async () => {
  const tab = await rig.open("", phone);
  await tab.runTo(5);
  const { x, y } = await tab.placeIn("Scene", 0.1, 0.9);
  await tab.page.touchscreen.touchStart(x, y);
  await tab.placeIn("Scene menu/Fit");
  await tab.page.touchscreen.touchEnd();
  await tab.tap("Scene menu/Fit");
  await tab.until("the menu to close", ({ controls }) => !controls["Scene menu/Fit"]);
  await tab.tap("Plot");
  await tab.until("the plot's values", ({ controls }) => Object.keys(controls).join().includes("Readout/"));
});

test("the on-screen keyboard types, composes and deletes", async () => {
  const tab = await rig.open("", phone);
  await tab.runTo(1);
  await tab.tap("dt value");
  await tab.page.waitForSelector("textarea:focus");
  const session = await tab.page.createCDPSession();
  await session.send("Input.imeSetComposition", { text: "0.79", selectionStart: 4, selectionEnd: 4 });
  await session.send("Input.insertText", { text: "0.25" });
  await tab.press("Enter");
  await tab.until("the typed step", ({ dt }) => dt === 0.25);
  await tab.page.waitForSelector("canvas:focus");
});

test("a lesson is reached by the menu, and its slides turn", async () => {
  const tab = await rig.open("", phone);
  await tab.tap("Menu", "Scenes", "Gallery...", "Gallery/lesson-euler", "Next slide");
  const first = await eventually("a slide", async () => (await tab.text("story")) || undefined);
  await tab.tap("Next slide");
  await eventually("another", async () => (await tab.text("story")) !== first);
});
