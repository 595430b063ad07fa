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

/** The rows before `until`, by lane and time. A lane that has blown up magnifies a last digit without end. */
function rowsBefore(csv: string, until: number): string[][] {
  const lines = csv.trim().split(/\r?\n/).slice(1);
  const rows = lines.map((line) =>
    line.replace(/^"(?:[^"]|"")*"/, (label) => label.replaceAll(",", ";")).split(","),
  );
  const [t, dt, energy, energyError] = [1, 2, 3, 4];
  const blownUp = 1e4 * (1 + Math.abs(Number(rows[0]?.[energy])));
  const by = (column: number, a: string[], b: string[]): number => Number(a[column]) - Number(b[column]);
  return rows
    .filter((row) => Number(row[t]) < until * (1 - 1e-6) && !(Math.abs(Number(row[energyError])) > blownUp))
    .sort(
      (a, b) =>
        String(a[0]).localeCompare(String(b[0])) ||
        by(t, a, b) ||
        by(dt, a, b) ||
        String(a).localeCompare(String(b)),
    );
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
  // Further, since the command shortens its last steps to land on the time, and the window does not.
  desktop("simulate", name, "--until", String(2 * until), "--csv", file, "--brief");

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
