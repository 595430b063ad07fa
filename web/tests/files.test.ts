// Files in and out, and what survives a reload.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { type Tab, eventually, useRig } from "./driver.ts";

const rig = useRig();

function scene(title: string): string {
  return `title = "${title}"\n[[particle]]\nposition = [0, 1]\n`;
}

function titled(tab: Tab, title: string): Promise<true> {
  return eventually(title, async () => (await tab.page.title()) === `${title} - Phasebox`);
}

function drop(tab: Tab, name: string, bytes: Buffer): Promise<void> {
  return tab.page.evaluate(
    (file, contents) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(contents)], file));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    name,
    [...bytes],
  );
}

function unsavedCopies(tab: Tab): Promise<string[]> {
  return tab.page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/unsaved/")));
}

test("a lecture opens by dialog, with its scenes", async () => {
  const files = [join(rig.folder, "мяч.toml"), join(rig.folder, "week.toml")] as const;
  writeFileSync(files[0], scene("Ball"));
  writeFileSync(files[1], 'title = "Week"\n[[slide]]\ntitle = "A guest"\nscene = "мяч.toml"\n');
  const tab = await rig.open("");
  const chooser = tab.page.waitForFileChooser();
  await tab.probe(); // By now the browser has begun to intercept the dialog.
  await tab.press("Control", "o");
  await (await chooser).accept([...files]);
  await titled(tab, "Week");
  await tab.press("PageDown");
  await eventually("the guest", async () => (await tab.text("story")).includes("A guest"));
  assert.doesNotMatch(Object.keys((await tab.probe()).controls).join(), /cannot show/);
});

test("a file opens by drop, however it is encoded, or says what is wrong", async () => {
  const tab = await rig.open("");
  await drop(tab, "wide.toml", Buffer.from(`\uFEFF${scene("Пружина")}`, "utf16le"));
  await titled(tab, "Пружина");
  await drop(tab, "old.toml", Buffer.from(scene("Café").replaceAll("\n", "\r\n"), "latin1"));
  await titled(tab, "Café");
  await drop(tab, "bad.toml", Buffer.from("[[particle]]\nmas = 1\n"));
  await tab.notice(/^bad.toml:2: .*mass/);
});

/** Euler's method on the spiral's spring, but x is moved with the new velocity. */
function slippedTable(): string {
  let [x, vx] = [1, 0];
  let table = "t x vx\n";
  for (let step = 0; step <= 50; ++step) {
    table += `${(step / 10).toFixed(1)} ${x.toFixed(6)} ${vx.toFixed(6)}\n`;
    vx -= 0.1 * x;
    x += 0.1 * vx;
  }
  return table;
}

test("a dropped table is checked, and becomes a lane", async () => {
  const tab = await rig.open("#open=spiral");
  await drop(tab, "mine.txt", Buffer.from(slippedTable()));
  await tab.until("the verdict", (report) => Object.keys(report.controls).join().includes("Your program"));
  await eventually("its lane", async () => (await tab.page.content()).includes("mine.txt"));
});

test("a pasted table is checked too", async () => {
  const tab = await rig.open("#open=spiral");
  await tab.allowClipboard();
  await tab.page.evaluate((table) => navigator.clipboard.writeText(table), slippedTable());
  await tab.press("Control", "v");
  await tab.until("the verdict", (report) => Object.keys(report.controls).join().includes("Your program"));
  await eventually("its lane", async () => /Your program|Pasted/.test(await tab.text("lanes")));
});

test("every export downloads", async () => {
  const tab = await rig.open("");
  await tab.runTo(0.25);
  const exports = [
    ["Energy/PNG", "energy-plot.png", /^.PNG/],
    ["Energy/CSV", "energy-plot.csv", /series,time \(s\),energy/],
    ["Ledger", "ledger.csv", /kinetic/],
    ["Error", "error.csv", /error/],
    ["Convergence", "convergence.csv", /order/],
    ["Picture/PNG", "scene.png", /^.PNG/],
    ["Animation/GIF", "scene.gif", /^GIF89a/],
  ] as const;
  for (const [control, file, contents] of exports) {
    await tab.press("Control", "e");
    await tab.click(`Export/${control}`, "Files/Save");
    assert.match((await rig.downloaded(`spiral-${file}`)).toString("latin1"), contents);
  }
});

test("leaving asks, and settings and unsaved work survive a reload", async () => {
  const tab = await rig.open("");
  await tab.press("Alt", "t");
  await tab.buildPendulum();
  const asked: string[] = [];
  tab.page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void dialog.accept();
  });
  await tab.page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
  assert.equal((await tab.probe()).dark, false);
  await tab.click("Recover");
  await tab.press("Control", "s");
  await tab.click("Files/Save");
  assert.match(String(await rig.downloaded("untitled.toml")), /\[\[spring\]\]/);
  await eventually("the copy to go", async () => (await unsavedCopies(tab)).length === 0);
  await tab.page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
});

test("two tabs keep their own work, and each other's settings", async () => {
  const first = await rig.open("");
  await first.buildPendulum();
  const second = await rig.open("");
  assert.equal((await second.probe()).controls.Recover, undefined);
  await second.buildPendulum();
  await second.press("Alt", "t");
  await first.page.bringToFront();
  await first.press("Control", "=");
  assert.equal((await unsavedCopies(first)).length, 2);
  const settings = await first.page.evaluate(() =>
    localStorage.getItem("phasebox:/browser-storage/window.ini"),
  );
  assert.match(settings ?? "", /dark = 0\ntext_scale = 1.1\n/);

  await first.page.close();
  await (await rig.open("")).placeIn("Recover");
});

test("with its storage full, it says that it keeps no copy", async () => {
  const tab = await rig.open("", undefined, () => {
    Storage.prototype.setItem = (): never => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await tab.buildPendulum();
  await tab.notice(/No safety copy/);
});
