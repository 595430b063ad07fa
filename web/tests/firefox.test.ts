import { test } from "node:test";

import { onPath, useRig } from "./driver.ts";
import { takeTheTour } from "./tour.ts";

const name = "the first ten minutes, in Firefox";

if (process.env.DISPLAY && onPath("firefox-esr", "firefox")) {
  const rig = useRig("firefox");
  test(name, async () => {
    await takeTheTour(rig, await rig.open(""));
  });
} else {
  test(name, { skip: "it needs Firefox, and a display for its WebGL" });
}
