// warpwalk.mjs: `check`, `estimate` and `grade`, for other people's pages and for Node.js. docs/site.md describes them.
import { ask, type Channel, InputError, type Message, type Reply, start, WorkerChannel } from "./channel.ts";
import { Engine } from "./engine.ts";
import { Parts } from "./parts.ts";

const parts = new Parts((path) => import(new URL(path, import.meta.url).href));
let channel: Channel | undefined;
let latest: Promise<unknown> = Promise.resolve();

async function askWithFiles(message: Message, files: Record<string, string | Uint8Array<ArrayBuffer>>): Promise<Reply> {
  try {
    if (!channel) {
      channel = typeof Worker === "undefined" ? new Engine() : new WorkerChannel();
      await start(channel, parts);
    }
    await ask(channel, parts, { type: "forget" });
    for (const [name, contents] of Object.entries(files))
      await ask(channel, parts, { type: "put", name }, new Blob([contents]));
    return await ask(channel, parts, message);
  } catch (error) {
    if (!(error instanceof InputError)) {
      if (channel instanceof WorkerChannel) channel.close();
      channel = undefined;
    }
    throw error;
  }
}

function inTurn(message: Message, files: Parameters<typeof askWithFiles>[1] = {}): Promise<Reply> {
  const reply = latest.then(() => askWithFiles(message, files));
  latest = reply.catch(() => undefined);
  return reply;
}

/** What `warpwalk check --json ARGS...` prints, parsed. String() of it is that very text, with every digit. */
export async function check({
  files = {},
  args,
}: {
  files?: Parameters<typeof askWithFiles>[1];
  args: unknown[];
}): Promise<object> {
  if (!Array.isArray(args))
    throw new TypeError('check needs args, as in check({files: {"k.cu": text}, args: ["k.cu", "--block", "8"]})');
  const { text = "" } = await inTurn({ type: "check", args: args.map(String) }, files);
  return Object.defineProperty(JSON.parse(text) as object, "toString", { value: () => text });
}

/** The chief fields of what `warpwalk estimate --json ARGS... --card CARD` prints. */
export function estimate({
  files = {},
  args,
  card = "",
}: {
  files?: Parameters<typeof askWithFiles>[1];
  args: unknown[];
  card?: string;
}): Promise<object> {
  if (!Array.isArray(args) || args.length === 0 || typeof card !== "string")
    return Promise.reject(new TypeError('estimate needs args, as in estimate({args: ["sum_tree"], card: "h100"})'));
  return inTurn({ type: "estimate", args: args.map(String), card }, files);
}

/** The verdict on an answer to one of the site's exercises. */
export function grade({ exercise, answer }: { exercise: string; answer: string }): Promise<object> {
  if (typeof exercise !== "string" || typeof answer !== "string")
    return Promise.reject(new TypeError("grade needs an exercise's name and an answer's text"));
  return inTurn({ type: "grade", exercise, answer });
}
