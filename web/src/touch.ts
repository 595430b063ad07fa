// Fingers as the mouse. A tap clicks and then hovers, a long press is the right button, and a drag is the left.
// Two fingers are the wheel and the middle button, which zoom and pan.

import { canvas } from "./elements.ts";
import { Button, type Place, type Send } from "./program.ts";

/** In pixels and milliseconds. */
const steadiness = 8;
const longPress = 500;
const hoverAfterTap = 4000;

/** What one notch of the wheel zooms by. */
const zoomOfNotch = 1.2;

type Gesture = { kind: "none" | "drag" } | { kind: "press"; at: Place } | { kind: "pinch"; spread: number };

export class Touch {
  private readonly fingers = new Map<number, Place>();
  private gesture: Gesture = { kind: "none" };
  private timer = 0;
  private readonly send: Send;

  constructor(send: Send) {
    this.send = send;
  }

  listen(): void {
    const handlers = {
      pointerdown: "down",
      pointermove: "move",
      pointerup: "up",
      pointercancel: "up",
    } as const;
    for (const type of Object.keys(handlers) as (keyof typeof handlers)[]) {
      canvas.addEventListener(type, (event) => {
        if (event.pointerType === "touch")
          this[handlers[type]](event, { x: event.clientX, y: event.clientY });
      });
    }
  }

  private down(event: PointerEvent, at: Place): void {
    this.end();
    this.fingers.set(event.pointerId, at);
    const pair = this.pair();
    this.send({ kind: "move", ...(pair?.middle ?? at), touch: true });
    if (pair) {
      this.gesture = { kind: "pinch", spread: pair.spread };
      this.send({ kind: "button", button: Button.middle, down: true });
      return;
    }
    this.gesture = { kind: "press", at };
    this.timer = window.setTimeout(() => {
      this.end();
      this.click(Button.right);
    }, longPress);
  }

  private move(event: PointerEvent, at: Place): void {
    if (!this.fingers.has(event.pointerId)) return;
    this.fingers.set(event.pointerId, at);
    if (this.gesture.kind === "press") {
      const from = this.gesture.at;
      if (Math.hypot(at.x - from.x, at.y - from.y) < steadiness) return;
      clearTimeout(this.timer);
      this.gesture = { kind: "drag" };
      this.send({ kind: "begin-drag", ...from, upright: Math.abs(at.y - from.y) > Math.abs(at.x - from.x) });
    }
    if (this.gesture.kind === "drag") this.send({ kind: "drag", ...at });
    const pair = this.pair();
    if (this.gesture.kind !== "pinch" || !pair) return;
    this.send({ kind: "move", ...pair.middle, touch: true });
    this.send({
      kind: "wheel",
      x: 0,
      y: Math.log(pair.spread / this.gesture.spread) / Math.log(zoomOfNotch),
    });
    this.gesture.spread = pair.spread;
  }

  private up(event: PointerEvent): void {
    this.fingers.delete(event.pointerId);
    const tapped = this.gesture.kind === "press" && event.type === "pointerup";
    this.end();
    if (tapped) this.click(Button.left);
    this.timer = window.setTimeout(this.send, tapped ? hoverAfterTap : 0, { kind: "leave" });
  }

  private end(): void {
    clearTimeout(this.timer);
    if (this.gesture.kind === "drag") this.send({ kind: "end-drag" });
    if (this.gesture.kind === "pinch") this.send({ kind: "button", button: Button.middle, down: false });
    this.gesture = { kind: "none" };
  }

  private click(button: number): void {
    for (const down of [true, false]) this.send({ kind: "button", button, down });
  }

  private pair(): { middle: Place; spread: number } | undefined {
    const [a, b] = this.fingers.values();
    if (!a || !b) return undefined;
    const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    return { middle, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
  }
}
