// node bundle.ts ENGINE.wasm FOLDER ENVIRONMENT: makes the parts that every site has.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build, type BuildOptions } from "esbuild";
import { licences } from "./licences.ts";

const [engine = "", folder = "", environment = ""] = process.argv.slice(2);
const web = path.dirname(import.meta.dirname);
const root = path.join(web, "../..");
const packages = path.join(web, "node_modules");
const written = new Set<string>();
const bundled = new Set(["zstd-napi/deps/zstd"]);

function write(name: string, contents: string | Uint8Array): void {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), contents);
  written.add(name);
}

/** In pieces, so that a page can show progress and no file is large. Those that are there already are kept. */
function writePart(name: string, file: string, count: number): string[] {
  const bytes = fs.readFileSync(file);
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 12);
  let gzipped: Buffer | undefined;
  return Array.from({ length: count }, (_, k) => {
    const piece = `${name}-${hash}-${String(k)}`;
    written.add(`parts/${piece}.js`);
    if (fs.existsSync(path.join(folder, `parts/${piece}.js`))) return piece;
    gzipped ??= gzipSync(bytes, { level: 9 });
    const size = Math.ceil(gzipped.length / count);
    write(
      `parts/${piece}.js`,
      `warpwalkPart("${piece}", "${gzipped.subarray(k * size, (k + 1) * size).toString("base64")}");\n`,
    );
    return piece;
  });
}

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: [path.join(web, entry)],
    bundle: true,
    minify: true,
    lineLimit: 200,
    write: false,
    metafile: true,
    legalComments: "none",
    target: ["chrome111", "firefox128", "safari16.4"],
  });
  for (const input of Object.keys(metafile.inputs)) {
    const name = /node_modules\/((@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name) bundled.add(name);
  }
  return outputFiles[0]?.text ?? "";
}

const pieces = {
  engine: writePart("engine", engine, 4),
  clang: writePart("clang", path.join(packages, "@yowasp/clang/gen/llvm.core.wasm"), 16),
};
const define = { PIECES: JSON.stringify(pieces), WORKER_SOURCE: JSON.stringify(await bundle("client/worker.ts")) };
write("assets/site.js", await bundle("client/main.ts", { define }));
write("assets/editor.js", await bundle("client/editor.ts"));
write("assets/site.css", await bundle("client/site.css"));
write("assets/icon.svg", fs.readFileSync(path.join(root, "assets/desktop/warpwalk.svg")));
write("warpwalk.mjs", await bundle("client/module.ts", { define, format: "esm" }));
write("service-worker.js", await bundle("offline/service_worker.ts"));
write(
  "licences.txt",
  licences(
    root,
    environment,
    [...bundled].map((name) => path.join(packages, name)),
  ),
);
for (const page of ["installing.html", "index.html"]) write(page, fs.readFileSync(path.join(web, "client", page)));

for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
  const file = path.join(entry.parentPath, entry.name);
  if (entry.isFile() && !written.has(path.relative(folder, file))) fs.rmSync(file);
}
