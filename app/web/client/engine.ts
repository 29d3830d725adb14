// The C++ engine, as WebAssembly. app/web/wasm/entry.cpp is the other side.
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import type { Message, Reply } from "./channel.ts";
import { Clang, type ClangJob } from "./clang.ts";

interface Exports {
  memory: WebAssembly.Memory;
  warpwalk_resize(buffer: number, size: number): number;
  warpwalk_data(buffer: number): number;
  warpwalk_size(buffer: number): number;
  warpwalk_reply(): void;
}

const buffers = { message: 0, attachment: 1, reply: 2, job: 3, ir: 4, log: 5 };

// Half of a surrogate pair is no UTF-8.
const wellFormed = (_: string, value: unknown): unknown =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;

function compile(gzipped: Blob): Promise<WebAssembly.Module> {
  const stream = gzipped.stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}

export class Engine {
  #exports: Exports | undefined;
  #clang: Clang | undefined;

  /** The first message must be the engine's own code. */
  async reply(message: Message, attachment = new Blob()): Promise<Reply> {
    if (message.type === "engine") {
      await this.#start(await compile(attachment));
    } else if (message.type === "clang") {
      this.#clang = new Clang(await compile(attachment));
    } else {
      this.#write(
        buffers.attachment,
        attachment.size === 0 ? new Uint8Array() : new Uint8Array(await attachment.arrayBuffer()),
      );
      this.#write(buffers.message, new TextEncoder().encode(JSON.stringify(message, wellFormed)));
      this.#running.warpwalk_reply();
      return message.type === "font"
        ? { font: this.#read(buffers.reply).slice() }
        : (this.#parse(buffers.reply) as Reply);
    }
    return {};
  }

  get #running(): Exports {
    if (!this.#exports) throw new Error("The engine has not been started.");
    return this.#exports;
  }

  async #start(module: WebAssembly.Module): Promise<void> {
    const report = ConsoleStdout.lineBuffered(console.error);
    const wasi = new WASI([], [], [new OpenFile(new File([])), report, report], { debug: false });
    const instance = await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: wasi.wasiImport,
      // The C++ library links its time zones in, and nothing asks for one.
      env: {
        _tzset_js: () => undefined,
        emscripten_notify_memory_growth: () => undefined,
        warpwalk_run_clang: () => this.#runClang(),
      },
    });
    this.#exports = instance.exports as unknown as Exports;
    wasi.initialize({ exports: this.#exports });
  }

  #runClang(): boolean {
    if (!this.#clang) return false;
    const { output, log } = this.#clang.compile(this.#parse(buffers.job) as ClangJob);
    this.#write(buffers.ir, output);
    this.#write(buffers.log, log);
    return true;
  }

  #write(buffer: number, bytes: Uint8Array): void {
    const start = this.#running.warpwalk_resize(buffer, bytes.length);
    new Uint8Array(this.#running.memory.buffer).set(bytes, start);
  }

  #read(buffer: number): Uint8Array<ArrayBuffer> {
    const engine = this.#running;
    return new Uint8Array(engine.memory.buffer, engine.warpwalk_data(buffer), engine.warpwalk_size(buffer));
  }

  #parse(buffer: number): unknown {
    return JSON.parse(new TextDecoder().decode(this.#read(buffer)));
  }
}
