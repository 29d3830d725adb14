// Use with no connection. The service worker keeps all but the compiler at once, and that when it is first used.
import type { App } from "./app.ts";
import { button, fill, h } from "./dom.ts";

const canKeep = isSecureContext && location.protocol !== "file:" && "serviceWorker" in navigator;

async function keep(withCompiler: boolean): Promise<boolean> {
  await navigator.serviceWorker.register("service-worker.js");
  const { active } = await navigator.serviceWorker.ready;
  const channel = new MessageChannel();
  active?.postMessage({ withCompiler }, [channel.port2]);
  return new Promise((resolve) => {
    channel.port1.onmessage = ({ data }: MessageEvent<boolean>) => {
      resolve(data);
    };
  });
}

export function offlineOffer(app: App): HTMLElement {
  const said = h("p", { id: "offline", role: "status" });
  const offer = h("div", { class: "buttons" });
  const element = h("section", { hidden: true }, h("h2", {}, "Offline"), said, offer);
  const ask = (withCompiler: boolean): void => {
    if (withCompiler) fill(offer, "Fetching the compiler…");
    keep(withCompiler).then(
      (hasCompiler) => {
        element.hidden = false;
        said.textContent = hasCompiler
          ? "This browser has all of the site, and needs no connection."
          : "The lessons now work with no connection. Exercises and the playground also need the compiler, which is kept once it has been used.";
        fill(
          offer,
          !hasCompiler &&
            button("Keep the compiler now", () => {
              ask(true);
            }),
        );
      },
      () => undefined,
    );
  };
  if (!canKeep) return element;
  // Once the first picture is up, so that it has the connection to itself.
  app.addEventListener(
    "idle",
    () => {
      ask(false);
    },
    { once: true },
  );
  app.parts.addEventListener("loaded", (event) => {
    if ((event as CustomEvent<string>).detail === "clang") ask(true);
  });
  return element;
}
