// Every built-in scene gives the desktop's numbers: the page's exported trajectories against `simulate --csv`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { type Tab, desktop, eventually, useRig } from "./driver.ts";

const rig = useRig();

interface Simulated {
  lanes: { dt: number; particles: unknown[] }[];
}

/** The two C libraries differ in the last digit of sin, exp and pow. */
const tolerance = 1e-9;

/** Each lane's rows before `until`. The command shortens its last step to land there; the window does not. */
function rowsBefore(csv: string, until: number): string[][] {
  const rows = csv.trim().split(/\r?\n/).slice(1);
  const cells = rows.map((row) =>
    row.replace(/^"(?:[^"]|"")*"/, (label) => label.replaceAll(",", ";")).split(","),
  );
  return cells
    .filter((row) => Number(row[1]) < until * (1 - 1e-6))
    .sort((a, b) => String(a[0]).localeCompare(String(b[0])));
}

/** The largest difference, as a share of the largest number in its row. */
function difference(got: string[][], expected: string[][]): number {
  if (got.length !== expected.length || got.length === 0) return Infinity;
  let worst = 0;
  expected.forEach((row, i) => {
    const size = row.slice(1).reduce((most, cell) => Math.max(most, Math.abs(Number(cell)) || 0), 0);
    row.forEach((cell, k) => {
      const own = got[i]?.[k];
      if (own !== cell) worst = Math.max(worst, Math.abs(Number(own) - Number(cell)) / size);
    });
  });
  return worst;
}

/** Over 200 steps, or fewer of a large scene. */
async function compare(tab: Tab, name: string, title: string): Promise<number> {
  const { lanes } = JSON.parse(desktop("simulate", name, "--until", "0", "--json")) as Simulated;
  const particles = lanes[0]?.particles.length ?? 0;
  const steps = Math.max(3, Math.min(200, Math.floor(20_000 / (particles + 1))));
  const until = steps * Math.min(...lanes.map(({ dt }) => dt));
  const file = join(rig.folder, "desktop.csv");
  desktop("simulate", name, "--until", String(until), "--csv", file, "--brief");

  await tab.page.evaluate((hash) => (location.hash = hash), `#open=${name}`);
  await eventually(title, async () => (await tab.page.title()) === `${title} - Phasebox`);
  await tab.probe();
  await tab.runTo(until);
  await tab.press("Control", "e");
  await tab.click("Export/Trajectories");
  await tab.page.waitForSelector("textarea:focus");
  await tab.press("Enter");
  const exported = String(await rig.downloaded(`${name}-trajectories.csv`));
  return difference(rowsBefore(exported, until), rowsBefore(readFileSync(file, "utf8"), until));
}

test("every built-in scene", async (context) => {
  const scenes = JSON.parse(desktop("scenes", "--json")) as { name: string; title: string }[];
  // Without a graphics card, drawing would take nearly all the time.
  const tab = await rig.open("", { width: 700, height: 640 }, () => {
    const nothing = (): undefined => undefined;
    Object.assign(WebGL2RenderingContext.prototype, {
      drawArrays: nothing,
      drawArraysInstanced: nothing,
      drawElements: nothing,
    });
  });
  const differing: [string, number][] = [];
  for (const { name, title } of scenes) {
    const by = await compare(tab, name, title);
    if (by !== 0) differing.push([name, by]);
  }
  context.diagnostic(
    `of ${String(scenes.length)} scenes, all agree in every digit but: ${differing.join("; ")}`,
  );
  assert.deepEqual(
    differing.filter(([, by]) => !(by <= tolerance)),
    [],
  );
});
