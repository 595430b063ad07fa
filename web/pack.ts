// node pack.ts SCRIPT WASM OUT: puts the script and the program into page.html.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const [script, wasm, out] = process.argv.slice(2);
if (!script || !wasm || !out) throw new Error("usage: node pack.ts SCRIPT WASM OUT");

function projectFile(path: string): Buffer {
  return readFileSync(new URL(path, import.meta.url));
}

/** The program in pieces. The browser reads them as they arrive, and each moves the progress bar on. */
function pieces(bytes: Buffer): string {
  const count = 32;
  const size = Math.ceil(bytes.length / count);
  return Array.from({ length: count }, (_, i) => {
    const letters = bytes.subarray(i * size, (i + 1) * size).toString("base64");
    const share = String((i + 1) / (count + 4));
    return `<script class="program" type="text/plain">${letters}</script>
<script>document.querySelector("progress").value = ${share}</script>`;
  }).join("\n");
}

/** The page is passed on by itself, so it carries the notices of what is compiled into it. */
function notices(): string {
  const inPage =
    /^(dejavu|eigen|emscripten|fast-float|fmt|giflib|glm|highway|imgui|inter|libcxx|libpng|source-code-pro|tomlplusplus|zlib)\./;
  const files = readdirSync(new URL("../third_party/licenses", import.meta.url)).filter((name) =>
    inPage.test(name),
  );
  const texts = [
    "../LICENSE",
    "../third_party/README.md",
    ...files.map((name) => `../third_party/licenses/${name}`),
  ];
  const text = texts.map((path) => `${path.slice(3)}\n\n${projectFile(path).toString()}`).join("\n\n");
  return `<script id="notices-of-software" type="text/plain">\n${text.replaceAll("<", "&lt;")}</script>`;
}

const parts: Record<string, string> = {
  icon: `data:image/svg+xml;base64,${projectFile("../assets/phasebox.svg").toString("base64")}`,
  program: `${pieces(gzipSync(readFileSync(wasm), { level: 9 }))}\n<script>${readFileSync(script, "utf8")}</script>`,
  notices: notices(),
};
const template = projectFile("page.html").toString();
writeFileSync(
  out,
  template.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => parts[name] ?? whole),
);
