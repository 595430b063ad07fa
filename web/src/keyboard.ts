// Keys go to the program by Dear ImGui's names. While one of its fields is being typed into, a hidden field of
// the page has the focus: that brings up a phone's keyboard, and lets accents and other scripts be composed.

import { apple, canvas, field, framed } from "./elements.ts";
import type { Send, Status } from "./program.ts";

const names: Record<string, string | undefined> = {
  ArrowLeft: "LeftArrow",
  ArrowRight: "RightArrow",
  ArrowUp: "UpArrow",
  ArrowDown: "DownArrow",
  " ": "Space",
  "+": "Equal",
  "=": "Equal",
  "-": "Minus",
};

/** Gives a phone's Backspace, which sends no key, something to delete. */
const filler = " ".repeat(64);

/** By what is printed on the key. With no Latin letter there, as on a Russian keyboard, by its place. */
function nameOf(event: KeyboardEvent): string {
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  return names[event.key] ?? /^(?:Key|Digit)(.)$/.exec(event.code)?.[1] ?? event.key;
}

function withCommand(event: KeyboardEvent): boolean {
  // Windows reports AltGr as Ctrl+Alt.
  return event.metaKey || (event.ctrlKey && !event.altKey);
}

/** Reloading, the address, the tabs and the developer's tools. */
function isBrowsers(event: KeyboardEvent): boolean {
  const name = nameOf(event);
  if (!withCommand(event)) return name === "F12";
  return /^([LNQRTW1-9]|Tab|PageUp|PageDown)$/.test(name) || (event.shiftKey && /^[CIJ]$/.test(name));
}

export function sendModifiers(send: Send, event: KeyboardEvent | MouseEvent): void {
  send({
    kind: "modifiers",
    ctrl: event.ctrlKey,
    shift: event.shiftKey,
    alt: event.altKey,
    meta: event.metaKey,
  });
}

export class Keyboard {
  private status: Status | undefined;
  private typed = filler;
  /** By KeyboardEvent.code, since a key's name may change with Shift while it is held. */
  private readonly held = new Map<string, string>();
  private readonly send: Send;

  constructor(send: Send) {
    this.send = send;
  }

  listen(): void {
    addEventListener("keydown", this.down.bind(this));
    addEventListener("keyup", this.up.bind(this));
    field.addEventListener("input", this.passOnTyping.bind(this));
    for (const type of ["focus", "blur"]) {
      addEventListener(type, () => {
        this.send({ kind: "focus", on: type === "focus" });
      });
    }
    // iOS shows its keyboard only from within the tap, before the program knows of it.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.focus(canvas.style.cursor === "text" || this.status?.typing === true);
    });
    if (!framed) canvas.focus();
  }

  follow(status: Status): void {
    if (status.typing) {
      field.style.left = `${String(status.caretX)}px`;
      field.style.top = `${String(status.caretY)}px`;
    }
    if (status.typing !== (this.status?.typing ?? false) && document.hasFocus()) this.focus(status.typing);
    this.status = status;
  }

  private focus(typing: boolean): void {
    if (typing && document.activeElement !== field) field.value = this.typed = filler;
    (typing ? field : canvas).focus({ preventScroll: true });
  }

  private down(event: KeyboardEvent): void {
    if (event.isComposing || event.key === "Process" || isBrowsers(event)) return;
    // Shift+Tab, and in a frame Tab, lead out of the program, so that the keyboard is never trapped in it.
    if (event.key === "Tab" && (event.shiftKey || framed) && !this.status?.navigating && !this.status?.typing)
      return;
    const name = nameOf(event);
    // These come back as a paste; see Clipboard.
    if (withCommand(event) ? name === "V" : event.shiftKey && name === "Insert") return;
    sendModifiers(this.send, event);
    this.held.set(event.code, name);
    this.send({ kind: "key", name, down: true });
    // A Mac does not say when a key is let go while Cmd is held.
    if (apple && event.metaKey) this.up(event);

    const shortcut = withCommand(event) || (event.altKey && !event.ctrlKey && !apple);
    const types =
      !shortcut && (Array.from(event.key).length === 1 || /^(Dead|Unidentified)$/.test(event.key));
    if (types && document.activeElement === field) return;
    if (types && event.key.length <= 2) this.send({ kind: "text", text: event.key });
    event.preventDefault();
  }

  private up(event: KeyboardEvent): void {
    const name = this.held.get(event.code);
    this.held.delete(event.code);
    if (name) this.send({ kind: "key", name, down: false });
    sendModifiers(this.send, event);
  }

  /** Composing and correcting rewrite what was typed, so the program gets the difference. */
  private passOnTyping(event: Event): void {
    const before = Array.from(this.typed);
    const after = Array.from(field.value);
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let i = same; i < before.length; i++) {
      for (const down of [true, false]) this.send({ kind: "key", name: "Backspace", down });
    }
    this.send({ kind: "text", text: after.slice(same).join("") });
    if (after.length < filler.length && !(event as InputEvent).isComposing) field.value = filler;
    this.typed = field.value;
  }
}
