// The engine's thread. The page ends it to stop a run.
import type { Message } from "./channel.ts";
import { Engine } from "./engine.ts";

const engine = new Engine();

addEventListener("message", ({ data: [message, attachment] }: MessageEvent<[Message, Blob?]>) => {
  engine.reply(message, attachment).then(
    (reply) => {
      postMessage(reply);
    },
    (error: unknown) => {
      postMessage({ crash: String(error) });
    },
  );
});
