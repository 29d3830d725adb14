// Runs clang, which is a WASI program, on files in memory.
import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";

export interface ClangJob {
  args: string[];
  files: Record<string, string>;
  output: string;
}

function folderOf(files: Record<string, string>): PreopenDirectory {
  const root = new PreopenDirectory("/", new Map());
  for (const [path, text] of Object.entries(files)) {
    const names = path.split("/");
    let folder = root.dir;
    for (const name of names.slice(0, -1)) {
      const found = folder.contents.get(name);
      const next = found instanceof Directory ? found : Object.assign(new Directory(new Map()), { parent: folder });
      folder.contents.set(name, next);
      folder = next;
    }
    folder.contents.set(names.at(-1) ?? "", new File(new TextEncoder().encode(text)));
  }
  return root;
}

export function runClang(clang: WebAssembly.Module, job: ClangJob): { ir: Uint8Array; log: Uint8Array } {
  const root = folderOf(job.files);
  const log = new File([]);
  const streams = [new OpenFile(new File([])), new ConsoleStdout(() => undefined), new OpenFile(log), root];
  const wasi = new WASI(["llvm", "clang", ...job.args], [], streams, { debug: false });
  const instance = new WebAssembly.Instance(clang, { wasi_snapshot_preview1: wasi.wasiImport });
  const status = wasi.start(instance as unknown as Parameters<WASI["start"]>[0]);
  const ir = root.dir.contents.get(job.output);
  return { ir: status === 0 && ir instanceof File ? ir.data : new Uint8Array(), log: log.data };
}
