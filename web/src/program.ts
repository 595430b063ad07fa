// What passes between this script and the program. The other side is in src/app/browser/.

import type { Canvas2d } from "./canvas2d.ts";
import type { Scheduler } from "./scheduler.ts";

export interface Place {
  x: number;
  y: number;
}

/** Dear ImGui's numbers for the mouse's buttons. */
export const Button = { left: 0, right: 1, middle: 2 } as const;

export type PageEvent =
  | ({ kind: "move"; touch: boolean } & Place)
  | ({ kind: "wheel" | "drag" } & Place)
  | ({ kind: "begin-drag"; upright: boolean } & Place)
  | { kind: "leave" | "end-drag" | "resize" }
  | { kind: "button"; button: number; down: boolean }
  | { kind: "modifiers"; ctrl: boolean; shift: boolean; alt: boolean; meta: boolean }
  | { kind: "key"; name: string; down: boolean }
  | { kind: "text" | "link" | "dropped" | "chosen" | "problem"; text: string }
  | { kind: "focus" | "fullscreen" | "graphics"; on: boolean }
  | { kind: "probe"; runTo: number | undefined };

/** Queues an event for the next frame. */
export type Send = (event: PageEvent) => void;

export interface Screen {
  width: number;
  height: number;
  /** Pixels to a point. */
  density: number;
  forFingers: boolean;
}

/** How the program stands after a frame. */
export interface Status {
  title: string;
  cursor: number;
  typing: boolean;
  caretX: number;
  caretY: number;
  /** The keyboard is walking through the controls. */
  navigating: boolean;
  unsaved: boolean;
  fullscreen: boolean;
}

export interface Report {
  /** Left, top, right and bottom of each control that can be seen. */
  controls: Record<string, [number, number, number, number] | undefined>;
  notices: string[];
  clock: number;
  dt: number;
  lanes: number;
  zoom: number;
  dark: boolean;
  playing: boolean;
  settled: boolean;
  busy: boolean;
}

export interface Host {
  apple: boolean;
  decimalCommas: boolean;
  ownLink: string;
  fragment(): string;
  nextEvent(): PageEvent | undefined;
  screen(): Screen;
  show(status: Status): void;
  narrate(title: string, story: string[], lanes: string[], notices: string[]): void;
  report(report: Report): void;
  fail(reason: string): void;
  pasted(): string;
  copy(text: string): void;
  visit(address: string): void;
  site(usual: string): string;
  source(): string;
  chooseFiles(extension: string): void;
}

/** The part of Emscripten's file system, which is all in memory, that is used here. */
export interface FileSystem {
  ErrnoError: new (code: number) => Error;
  chdir(path: string): void;
  mkdirTree(path: string): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, contents: Uint8Array | string): void;
  rename: (from: string, to: string) => void;
  unlink: (path: string) => void;
}

export interface Loan {
  host: Host;
  scheduler: Scheduler;
  canvas2d: Canvas2d;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}

export interface Program {
  FS: FileSystem;
  GL: {
    registerContext(context: WebGL2RenderingContext, attributes: { majorVersion: 2 }): number;
    makeContextCurrent(handle: number): void;
  };
}

declare global {
  interface Window {
    /** With a time, it first pauses and computes the run up to there. */
    phasebox?: { probe(runTo?: number): Promise<Report> };
  }
}
