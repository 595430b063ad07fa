// Keeps the program's own folder, with the settings and the copies of unsaved work, in the browser's storage.
// Each tab writes a copy of its own, and holds a lock of that name, so that no other tab takes it for one that
// was left behind.

import { onWritten } from "./files.ts";
import type { FileSystem } from "./program.ts";

const folder = "/browser-storage";
const prefix = "phasebox:";

/** ENOSPC, as Emscripten numbers it. */
const noSpace = 51;

function isUnsavedWork(path: string): boolean {
  return path.startsWith(`${folder}/unsaved/`);
}

/** Holds the lock until the tab closes. False if another tab has it. */
function claim(path: string): Promise<boolean> {
  return new Promise((answer) => {
    const hold = (lock: Lock | null): Promise<never> | undefined => {
      answer(lock !== null);
      return lock ? new Promise(() => undefined) : undefined;
    };
    // Plain HTTP has no locks.
    if (isSecureContext) navigator.locks.request(prefix + path, { ifAvailable: true }, hold).catch(answer);
    else answer(true);
  });
}

function restore(fs: FileSystem, path: string): void {
  const text = localStorage.getItem(prefix + path);
  if (text === null) return;
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, text);
}

/** A browser may deny a frame any storage. The program hears of it when it first tries to keep something. */
function storedPaths(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${prefix}${folder}/`));
    return keys.map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}

export async function keepInStorage(fs: FileSystem, withUnsavedWork: boolean): Promise<void> {
  for (const path of storedPaths()) {
    if (!isUnsavedWork(path) || (withUnsavedWork && (await claim(path)))) restore(fs, path);
  }

  const own = new Set<string>();
  const store = (path: string): void => {
    localStorage.setItem(prefix + path, new TextDecoder().decode(fs.readFile(path)));
  };
  onWritten(fs, (path) => {
    if (!path.startsWith(`${folder}/`)) return;
    try {
      store(path);
    } catch {
      throw new fs.ErrnoError(noSpace);
    }
    if (!isUnsavedWork(path) || own.has(path)) return;
    own.add(path);
    void claim(path);
  });

  const unlink = fs.unlink;
  fs.unlink = (path): void => {
    unlink(path);
    own.delete(path);
    if (storedPaths().includes(path)) localStorage.removeItem(prefix + path);
  };

  addEventListener("storage", ({ key, newValue }) => {
    const path = key?.startsWith(prefix) ? key.slice(prefix.length) : undefined;
    if (path && !isUnsavedWork(path)) restore(fs, path);
    // With no locks, another tab may discard this one's copy.
    if (path && own.has(path) && newValue === null) store(path);
  });
}
