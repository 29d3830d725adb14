// Runs clang, which is a WASI program, on files in memory.
import { Directory, File, OpenFile, PreopenDirectory, WASI, wasi } from "@bjorn3/browser_wasi_shim";

export interface ClangJob {
  args: string[];
  files: Record<string, string>;
  output: string;
}

/** clang writes a word at a time, and the library's own file is copied whole for each. */
class Stream extends OpenFile {
  #size = 0;

  constructor() {
    super(new File([]));
  }

  get bytes(): Uint8Array {
    return this.file.data.subarray(0, this.#size);
  }

  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    if (this.#size + data.length > this.file.data.length) {
      const old = this.bytes;
      (this.file.data = new Uint8Array(2 * (this.#size + data.length))).set(old);
    }
    this.file.data.set(data, this.#size);
    this.#size += data.length;
    return { ret: wasi.ERRNO_SUCCESS, nwritten: data.length };
  }
}

function folderOf(files: Record<string, string | Uint8Array>): PreopenDirectory {
  const root = new PreopenDirectory("/", new Map());
  for (const [path, contents] of Object.entries(files)) {
    const names = path.split("/");
    let folder = root.dir;
    for (const name of names.slice(0, -1)) {
      const found = folder.contents.get(name);
      const next = found instanceof Directory ? found : Object.assign(new Directory(new Map()), { parent: folder });
      folder.contents.set(name, next);
      folder = next;
    }
    folder.contents.set(
      names.at(-1) ?? "",
      new File(typeof contents === "string" ? new TextEncoder().encode(contents) : contents),
    );
  }
  return root;
}

export class Clang {
  readonly #module: WebAssembly.Module;
  /** By their arguments. Reading our headers takes longer than a kernel does. */
  readonly #preludes = new Map<string, Uint8Array>();

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** The output is empty if it fails. */
  compile({ args, files, output }: ClangJob): { output: Uint8Array; log: Uint8Array } {
    const at = args.indexOf("-include");
    const first = args.slice(0, at + 2);
    let prelude = this.#preludes.get(String(first));
    if (!prelude) {
      const precompiling = first.map((word) => (word === "-emit-llvm" ? "-emit-pch" : word));
      const made = this.#run([...precompiling, "empty.cu", "-o", "-"], { ...files, "empty.cu": "" });
      if (made.output.length === 0) return made;
      this.#preludes.set(String(first), (prelude = made.output.slice()));
    }
    const rest = args.slice(at + 2).map((word) => (word === output ? "-" : word));
    return this.#run([...args.slice(0, at), "-fno-validate-pch", "-include-pch", "prelude.pch", ...rest], {
      ...files,
      "prelude.pch": prelude,
    });
  }

  #run(args: string[], files: Record<string, string | Uint8Array>): { output: Uint8Array; log: Uint8Array } {
    const [output, log] = [new Stream(), new Stream()];
    const system = new WASI(["llvm", "clang", ...args], [], [new Stream(), output, log, folderOf(files)], {
      debug: false,
    });
    // The library counts characters for bytes, which is too few for a file such as größe.cu.
    const args_sizes_get = (count: number, size: number): number => {
      const memory = new DataView(system.inst.exports.memory.buffer);
      memory.setUint32(count, system.args.length, true);
      memory.setUint32(size, new TextEncoder().encode(system.args.join(" ")).length + 1, true);
      return wasi.ERRNO_SUCCESS;
    };
    const instance = new WebAssembly.Instance(this.#module, {
      wasi_snapshot_preview1: { ...system.wasiImport, args_sizes_get },
    });
    let status = 1;
    try {
      status = system.start(instance as unknown as Parameters<WASI["start"]>[0]);
    } catch (error) {
      // A crash of clang's is one job's failure: the next has an instance of its own.
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    return { output: status === 0 ? output.bytes : new Uint8Array(), log: log.bytes };
  }
}
