// Unpacks the program, joins it to the page, and starts it.

import load from "emscripten";

import { Canvas2d } from "./canvas2d.ts";
import { Clipboard } from "./clipboard.ts";
import { apple, byId, canvas, framed, progress } from "./elements.ts";
import { Files } from "./files.ts";
import { Keyboard } from "./keyboard.ts";
import { listenToMouse } from "./mouse.ts";
import type { Host, PageEvent, Report } from "./program.ts";
import { Scheduler } from "./scheduler.ts";
import { keepInStorage } from "./storage.ts";
import { Touch } from "./touch.ts";
import { View, measureScreen, narrate, showMessage } from "./view.ts";

const events: PageEvent[] = [];
const probes: ((report: Report) => void)[] = [];
const scheduler = new Scheduler(fail);

function send(event: PageEvent): void {
  events.push(event);
  scheduler.wakeFrame();
}

function fail(reason: unknown): void {
  scheduler.stop();
  console.error(reason);
  showMessage(
    reason instanceof WebAssembly.CompileError
      ? "This browser is too old for Phasebox, or its WebAssembly is switched off. Please update it."
      : `Phasebox has stopped. Reload the page, and it will offer any unsaved work back. (${String(reason)})`,
  );
}

async function unpackProgram(): Promise<ArrayBuffer> {
  const pieces = Array.from(document.querySelectorAll(".program"), (script) => {
    const letters = atob(script.textContent);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return bytes;
  });
  return new Response(new Blob(pieces).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** `untouched` is the page as it arrived, for Share to make copies of. */
function makeHost(untouched: HTMLElement, chooseFiles: Host["chooseFiles"]): Host {
  const view = new View(send);
  const keyboard = new Keyboard(send);
  const clipboard = new Clipboard(send);
  keyboard.listen();
  listenToMouse(send);
  new Touch(send).listen();
  return {
    apple,
    decimalCommas: (0.5).toLocaleString().includes(","),
    ownLink: byId("link").textContent,
    fragment: () => location.hash,
    nextEvent: () => events.shift(),
    screen: measureScreen,
    show(status): void {
      view.show(status);
      keyboard.follow(status);
    },
    narrate,
    report(report): void {
      for (const answer of probes.splice(0)) answer(report);
    },
    fail,
    pasted: () => clipboard.pasted,
    copy: (text) => void clipboard.copy(text),
    visit: (address) => void open(new URL(address, location.href), "_blank", "noopener"),
    // A path on this disk would mean nothing to others, and a query may hold a course site's key.
    site: (usual) => (location.protocol.startsWith("http") ? location.origin + location.pathname : usual),
    source: () => `<!doctype html>\n${untouched.outerHTML}`,
    chooseFiles,
  };
}

async function start(): Promise<void> {
  const untouched = document.documentElement.cloneNode(true) as HTMLElement;
  untouched.querySelector("progress")?.setAttribute("value", "0");
  document.body.classList.toggle("framed", framed);
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) {
    showMessage(
      "Phasebox draws with WebGL2, which this browser lacks or has switched off. " +
        "Turn on hardware acceleration in its settings, or try a recent Chrome, Edge, Firefox or Safari.",
    );
    return;
  }

  const compiled = await WebAssembly.compile(await unpackProgram());
  progress.value = 1;
  let instance!: WebAssembly.Instance;
  const program = await load({
    host: makeHost(untouched, (extension) => {
      files.choose(extension);
    }),
    scheduler,
    canvas2d: new Canvas2d(),
    instantiateWasm(imports, done): void {
      WebAssembly.instantiate(compiled, { ...imports, env: { ...imports.env, ...scheduler.imports() } })
        .then((made) => {
          done((instance = made));
        })
        .catch(fail);
    },
  });
  program.GL.makeContextCurrent(program.GL.registerContext(gl, { majorVersion: 2 }));
  const files = new Files(program.FS, send);
  await keepInStorage(program.FS, !/[#&]embed\b/.test(location.hash));
  window.phasebox = {
    probe: (runTo): Promise<Report> =>
      new Promise((answer) => {
        probes.push(answer);
        send({ kind: "probe", runTo });
      }),
  };
  scheduler.start(instance);
}

start().catch(fail);
