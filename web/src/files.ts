// The user's files. One that is chosen or dropped is copied into the program's working folder, and one that the
// program writes there is downloaded.

import type { FileSystem, Send } from "./program.ts";

const folder = "/files";

/** As scene::limits::file_bytes. */
const mostBytes = 64 << 20;

/** Calls `written` with the whole path of each file that the program finishes; see base::AtomicFile. */
export function onWritten(fs: FileSystem, written: (path: string) => void): void {
  const rename = fs.rename;
  fs.rename = (from, to): void => {
    rename(from, to);
    written(to.startsWith("/") ? to : `${folder}/${to}`);
  };
}

function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  // With any other type, some browsers add an extension of their own.
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL), 60_000, link.href);
}

export class Files {
  private readonly fs: FileSystem;
  private readonly send: Send;

  constructor(fs: FileSystem, send: Send) {
    this.fs = fs;
    this.send = send;
    fs.mkdirTree(folder);
    fs.chdir(folder);
    onWritten(fs, (path) => {
      const name = path.slice(folder.length + 1);
      if (!path.startsWith(`${folder}/`) || name.includes("/")) return;
      download(name, fs.readFile(path));
      // A scene may be read again. An export would only fill the memory.
      if (/\.(csv|gif|html|png|svg)$/.test(name)) fs.unlink(path);
    });
    addEventListener("dragover", (event) => {
      event.preventDefault();
    });
    addEventListener("drop", (event) => {
      event.preventDefault();
      void this.take([...(event.dataTransfer?.files ?? [])], "dropped");
    });
  }

  choose(extension: string): void {
    const input = document.createElement("input");
    input.type = "file";
    input.multiple = true;
    // A phone greys out every file if it does not know the extension.
    if (extension && matchMedia("(pointer: fine)").matches) input.accept = `${extension},.txt`;
    input.onchange = (): void => void this.take([...(input.files ?? [])], "chosen");
    input.click();
  }

  /** Of several, opens one that no other names: the lecture, and not a scene of its slides. */
  private async take(files: File[], kind: "dropped" | "chosen"): Promise<void> {
    const texts: string[] = [];
    for (const file of files) {
      try {
        if (file.size > mostBytes)
          throw new Error(`the file is too large; the limit is ${String(mostBytes >> 20)} MB`);
        const bytes = new Uint8Array(await file.arrayBuffer());
        this.fs.writeFile(`${folder}/${file.name}`, bytes);
        texts.push(files.length > 1 ? new TextDecoder().decode(bytes) : "");
      } catch (error) {
        this.send({
          kind: "problem",
          text: `${file.name}: ${error instanceof Error ? error.message : "cannot read it"}`,
        });
        return;
      }
    }
    const isNamed = (file: File, own: number): boolean =>
      texts.some((text, i) => i !== own && text.includes(file.name));
    const first = files.find((file, i) => !isNamed(file, i)) ?? files[0];
    if (first) this.send({ kind, text: first.name });
  }
}
