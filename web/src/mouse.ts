import { canvas, framed } from "./elements.ts";
import { sendModifiers } from "./keyboard.ts";
import { Button, type Send } from "./program.ts";

/** Their bits in PointerEvent.buttons. */
const buttonBits = [
  [Button.left, 1],
  [Button.right, 2],
  [Button.middle, 4],
] as const;

/** How much makes one notch of the wheel: in pixels, in lines, in pages. */
const notch = [100, 3, 1];

export function listenToMouse(send: Send): void {
  const follow = (event: PointerEvent): void => {
    if (event.pointerType === "touch") return;
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    sendModifiers(send, event);
    send({ kind: "move", x: event.clientX, y: event.clientY, touch: false });
    for (const [button, bit] of buttonBits)
      send({ kind: "button", button, down: (event.buttons & bit) !== 0 });
  };
  for (const type of ["pointermove", "pointerdown", "pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, follow);
  }
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") send({ kind: "leave" });
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      // The wheel scrolls a course page until its frame has been clicked.
      if (framed && !document.hasFocus()) return;
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
      const pinch = event.ctrlKey && event.deltaMode === 0 && Math.abs(event.deltaY) < 50;
      const size = pinch ? 20 : (notch[event.deltaMode] ?? 1);
      send({ kind: "wheel", x: -event.deltaX / size, y: -event.deltaY / size });
    },
    { passive: false },
  );
}
