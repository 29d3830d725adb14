// What the page is waiting for, with Stop; and what has gone wrong.
import type { App } from "./app.ts";
import { button, fill, h } from "./dom.ts";
import { sentence } from "./prose.ts";
import * as storage from "./storage.ts";

// Shorter waits pass unremarked.
const delayMs = 200;
const partNames: Record<string, string | undefined> = {
  engine: "Loading warpwalk…",
  clang: "Loading the compiler, once…",
};

export function activity(app: App): HTMLElement {
  const [words, bar] = [h("span", { role: "status" }), h("progress", { "aria-label": "Progress" })];
  const stop = button("Stop", () => {
    app.stop();
  });
  const element = h("div", { class: "card activity", hidden: true }, words, bar, stop);
  let loading: { part: string; share: number } | undefined;
  let timer = 0;
  const show = (): void => {
    words.textContent = (loading && partNames[loading.part]) ?? (app.state.activity ? app.state.activity : "Working…");
    if (loading) bar.value = loading.share;
    else bar.removeAttribute("value");
    stop.hidden = loading?.part === "engine";
  };
  app.parts.addEventListener("progress", (event) => {
    const { detail } = event as CustomEvent<{ part: string; share: number }>;
    if (detail.part in partNames) loading = detail.share < 1 ? detail : undefined;
    show();
  });
  app.addEventListener("busy", () => {
    document.body.classList.add("busy");
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      element.hidden = false;
    }, delayMs);
  });
  app.addEventListener("idle", () => {
    document.body.classList.remove("busy");
    clearTimeout(timer);
    element.hidden = true;
  });
  app.watch(["activity"], show);
  return element;
}

export function trouble(app: App): HTMLElement {
  const element = h("div", { class: "trouble", role: "alert", hidden: true });
  const show = (text: string): void => {
    fill(
      element,
      text && h("p", {}, ...sentence(text)),
      text &&
        button("Close", () => {
          show("");
        }),
    );
  };
  app.addEventListener("trouble", (event) => {
    show((event as CustomEvent<string>).detail);
  });
  addEventListener("hashchange", () => {
    show("");
  });
  app.watch(["notice"], () => {
    if (app.state.notice) show(app.state.notice);
  });
  app.watch(["tip"], () => {
    if (app.state.tip && !app.state.tip.picture) show(app.state.tip.text);
  });
  let hasWarned = false;
  app.addEventListener("idle", () => {
    if (hasWarned || !storage.hasUnsaved()) return;
    hasWarned = true;
    show(
      "This browser's storage is full or switched off, so your work lasts only until this page closes. Save what you want to keep as a file.",
    );
  });
  addEventListener("beforeunload", (event) => {
    if (storage.hasUnsaved() && (app.state.answer ?? app.state.playground)) event.preventDefault();
  });
  return element;
}
