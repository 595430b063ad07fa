// docs/first-ten-minutes.md, step by step.

import assert from "node:assert/strict";

import { type Rig, type Tab, eventually } from "./driver.ts";

export async function takeTheTour(rig: Rig, tab: Tab): Promise<void> {
  await tab.until("the race", ({ clock }) => clock > 0);
  await tab.press("Space");
  await tab.press("r");
  await tab.press("ArrowRight");
  await tab.until("one step", ({ clock, playing }) => clock === 0.1 && !playing);

  await tab.drag(await tab.placeIn("dt", 0.5), await tab.placeIn("dt", 0.3));
  await tab.until("a smaller step", ({ dt }) => dt < 0.05);
  await tab.press("Control", "z");
  await tab.until("the old step", ({ dt }) => dt === 0.1);

  await tab.click("dt value");
  await tab.type("0.8");
  await tab.press("Enter");
  await tab.until("the typed step", ({ dt }) => dt === 0.8);
  await tab.press("i");
  await tab.placeIn("Taylor terms");
  await tab.until("the inside of the step", ({ busy }) => !busy);
  await tab.press("Escape");

  await tab.press("Control", "e");
  await tab.click("Export/Energy/SVG", "Files/Save");
  assert.match(String(await rig.downloaded("spiral-energy-plot.svg")), /<svg.*Forward Euler/s);

  await tab.buildPendulum();
  await tab.press("Space");
  await eventually("the swing", async () => /taken [1-9]\d* steps/.test(await tab.text("lanes")));
  await tab.press("Control", "s");
  await tab.click("Files/Save");
  assert.match(String(await rig.downloaded("untitled.toml")), /\[\[spring\]\]/);
}
