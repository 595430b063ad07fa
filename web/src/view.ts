// What the page shows around the program's picture, and tells a screen reader.

import { byId, canvas, progress } from "./elements.ts";
import type { Screen, Send, Status } from "./program.ts";

/** In the order of ImGuiMouseCursor. */
const cursors = [
  "default",
  "text",
  "move",
  "ns-resize",
  "ew-resize",
  "nesw-resize",
  "nwse-resize",
  "pointer",
];

const forFingers = matchMedia("(pointer: coarse)");

export function showMessage(message: string): void {
  byId("message").textContent = message;
  progress.hidden = true;
  byId("cover").hidden = false;
}

/** Changes only what differs, since a screen reader starts again wherever something is replaced. */
function fill(section: HTMLElement, texts: string[]): void {
  while (section.children.length > texts.length) section.lastChild?.remove();
  texts.forEach((text, i) => {
    const paragraph = section.children[i] ?? section.appendChild(document.createElement("p"));
    if (paragraph.textContent !== text) paragraph.textContent = text;
  });
}

export function narrate(title: string, story: string[], lanes: string[], notices: string[]): void {
  if (byId("title").textContent !== title) byId("title").textContent = title;
  fill(byId("story"), story);
  fill(byId("lanes"), lanes);
  fill(byId("notices"), notices);
}

/** Gives the canvas one pixel for each of the screen's. */
export function measureScreen(): Screen {
  const density = devicePixelRatio;
  const width = Math.max(Math.round(canvas.clientWidth * density), 1);
  const height = Math.max(Math.round(canvas.clientHeight * density), 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { width: width / density, height: height / density, density, forFingers: forFingers.matches };
}

export class View {
  private status: Status | undefined;
  private readonly send: Send;

  constructor(send: Send) {
    this.send = send;
    addEventListener("resize", () => {
      send({ kind: "resize" });
    });
    addEventListener("hashchange", () => {
      send({ kind: "link", text: location.hash });
    });
    addEventListener("beforeunload", (event) => {
      if (this.status?.unsaved) event.preventDefault();
    });
    document.addEventListener("fullscreenchange", () => {
      send({ kind: "fullscreen", on: document.fullscreenElement !== null });
    });
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // which asks to have it back
      send({ kind: "graphics", on: false });
      showMessage("The browser has taken the graphics away for a moment. Your work is still here.");
    });
    canvas.addEventListener("webglcontextrestored", () => {
      send({ kind: "graphics", on: true });
    });
  }

  show(status: Status): void {
    byId("cover").hidden = true;
    if (status.title !== this.status?.title) document.title = status.title;
    canvas.style.cursor = cursors[status.cursor] ?? "default";
    if (status.fullscreen !== (this.status?.fullscreen ?? false)) void this.fillScreen(status.fullscreen);
    this.status = status;
  }

  private async fillScreen(on: boolean): Promise<void> {
    if (on === (document.fullscreenElement !== null)) return;
    try {
      await (on ? document.documentElement.requestFullscreen() : document.exitFullscreen());
    } catch {
      this.send({ kind: "fullscreen", on: !on });
    }
  }
}
