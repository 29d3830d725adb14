// Messages to an engine, one at a time, with the parts that it turns out to need.
import type { Parts } from "./parts.ts";
import type { State } from "./state.ts";

export interface Message {
  type: string;
  [detail: string]: unknown;
}

export interface Reply {
  missing?: string;
  error?: string;
  crash?: string;
  font?: Uint8Array<ArrayBuffer>;
  text?: string;
  changes?: State;
  hasWork?: boolean;
  refusal?: string;
  progress?: string;
  damagedProgress?: string;
}

export interface Channel {
  reply(message: Message, attachment?: Blob): Promise<Reply>;
}

/** The input could not be used. The engine is unharmed. */
export class InputError extends Error {}

declare const WORKER_SOURCE: string;

export class WorkerChannel implements Channel {
  // A page from file:// may start a worker from a blob, but not from a file.
  static readonly #script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  readonly #worker = new Worker(WorkerChannel.#script);

  reply(message: Message, attachment?: Blob): Promise<Reply> {
    return new Promise((resolve) => {
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        resolve(data);
      };
      this.#worker.onerror = (event) => {
        resolve({ crash: event.message });
      };
      this.#worker.postMessage([message, attachment]);
    });
  }

  /** A reply that is awaited never comes. */
  close(): void {
    this.#worker.terminate();
  }
}

export async function ask(channel: Channel, parts: Parts, message: Message, attachment?: Blob): Promise<Reply> {
  for (;;) {
    const reply = await channel.reply(message, attachment);
    if (reply.crash !== undefined) throw new Error(reply.crash);
    if (reply.error !== undefined) throw new InputError(reply.error);
    if (reply.missing === undefined) return reply;
    await ask(channel, parts, { type: reply.missing === "clang" ? "clang" : "pack" }, await parts.load(reply.missing));
  }
}

export async function start(channel: Channel, parts: Parts): Promise<void> {
  const [engine, course] = await Promise.all([parts.load("engine"), parts.load("course")]);
  await ask(channel, parts, { type: "engine" }, engine);
  await ask(channel, parts, { type: "pack" }, course);
}
