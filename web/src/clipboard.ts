import { apple } from "./elements.ts";
import type { Send } from "./program.ts";

/** A page may read the clipboard only as the user pastes, so the program gets its Ctrl+V from here. */
export class Clipboard {
  pasted = "";
  private readonly send: Send;

  constructor(send: Send) {
    this.send = send;
    addEventListener("paste", (event) => {
      event.preventDefault();
      this.pasted = event.clipboardData?.getData("text/plain") ?? "";
      const modifiers = { kind: "modifiers", shift: false, alt: false } as const;
      send({ ...modifiers, ctrl: !apple, meta: apple });
      for (const down of [true, false]) send({ kind: "key", name: "V", down });
      send({ ...modifiers, ctrl: false, meta: false });
    });
  }

  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Over plain HTTP, and in a frame that was not given leave, only the old way works.
      const fill = (event: ClipboardEvent): void => {
        event.preventDefault();
        event.clipboardData?.setData("text/plain", text);
      };
      addEventListener("copy", fill);
      // eslint-disable-next-line @typescript-eslint/no-deprecated
      const copied = document.execCommand("copy");
      removeEventListener("copy", fill);
      if (!copied) this.send({ kind: "problem", text: "The browser did not let Phasebox copy that." });
    }
  }
}
