// Puts the page together, and follows its address.
import { App } from "./app.ts";
import { cards } from "./cards.ts";
import { button, h } from "./dom.ts";
import { answer, recoverAnswer, task, verdict } from "./exercise.ts";
import { glossary } from "./glossary.ts";
import { listenToKeys, present, showKeys } from "./keys.ts";
import { pageActions, sliders, turning, words } from "./lesson.ts";
import { map } from "./map.ts";
import { Playground } from "./playground.ts";
import { question } from "./prediction.ts";
import { currentRoute } from "./routes.ts";
import { runPanel } from "./run_panel.ts";
import { stage } from "./stage.ts";
import { activity, trouble } from "./status.ts";
import * as storage from "./storage.ts";
import { hideTip, tip } from "./tip.ts";
import { transport } from "./transport.ts";

const root = document.documentElement;
const darkScreen = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  root.classList.toggle("dark", (storage.settings().theme ?? (darkScreen.matches ? "dark" : "light")) === "dark");
}

function bar(app: App): HTMLElement {
  const where = h("span", { class: "where" });
  const presenting = button(
    "Present",
    () => {
      present(app, true);
    },
    { class: "quiet wide", title: "P" },
  );
  const changeTheme = (): void => {
    storage.changeSettings({ theme: root.classList.contains("dark") ? "light" : "dark" });
    applyTheme();
    app.send();
  };
  app.watch(["position", "stage", "words", "glossary"], () => {
    const { position, words: page, playground, glossary: terms } = app.state;
    where.textContent = position?.here.title ?? "";
    presenting.hidden = !app.state.stage;
    document.title = [page?.title, playground && "Playground", terms && "Glossary", root.dataset.course]
      .filter(Boolean)
      .join(" · ");
  });
  return h(
    "header",
    { class: "bar" },
    h("a", { class: "home", href: "#/" }, h("img", { src: "assets/icon.svg", alt: "" }), "Course"),
    where,
    h("a", { href: "#/playground" }, "Playground"),
    h("a", { href: "#/glossary" }, "Glossary"),
    presenting,
    button("Keys", showKeys, { class: "quiet wide", title: "?" }),
    button("Theme", changeTheme, { class: "quiet", "aria-label": "Change between light and dark" }),
  );
}

function bench(app: App, playground: Playground, runAgain: () => void): HTMLElement {
  const side = h(
    "div",
    { class: "side-words" },
    words(app),
    playground.controls,
    task(app),
    question(app),
    sliders(app),
    pageActions(app),
    cards(app, 0),
    cards(app, 1),
  );
  const runs = h("div", { class: "runs" }, stage(app, runAgain), runPanel(app, 0), runPanel(app, 1));
  const element = h(
    "div",
    { class: "bench" },
    h("div", { class: "card side" }, side),
    answer(app),
    playground.editing,
    h("div", { class: "results" }, verdict(app), h("div", { class: "screen" }, runs, transport(app))),
    turning(app),
    button(
      "Leave",
      () => {
        present(app, false);
      },
      { class: "quiet leave", "aria-label": "Leave Present mode" },
    ),
  );
  const arrange = (): void => {
    const { stage: kind, run0, run1, source0, exercise, playground: own } = app.state;
    element.hidden = !kind;
    element.classList.toggle("pair", Boolean(run1?.hasDiagram));
    element.classList.toggle("has-run", Boolean(run0?.hasDiagram));
    const isEdited = Boolean(own) && !playground.editing.hidden && !document.body.classList.contains("presenting");
    element.classList.toggle("has-editor", Boolean(exercise) || isEdited);
    element.classList.toggle("words-alone", kind === "none" && !source0);
  };
  app.watch(["stage", "run0", "run1", "source0", "exercise", "playground", "words"], arrange);
  app.addEventListener("present", arrange);
  return element;
}

async function loadFonts(app: App): Promise<void> {
  const faces = [
    ["IBM Plex Sans", "400"],
    ["IBM Plex Sans", "600"],
    ["Source Code Pro", "400"],
  ] as const;
  await Promise.all(
    faces.map(async ([family, weight], face) => {
      const { font } = await app.ask({ type: "font", face });
      if (font) document.fonts.add(await new FontFace(family, font, { weight }).load());
    }),
  );
}

function startPage(): void {
  const app = new App();
  const playground = new Playground(app);
  const go = (): void => {
    const route = currentRoute();
    document.body.classList.toggle("embedded", route.screen === "embed");
    if ("detail" in route) {
      void playground.open(route);
      return;
    }
    playground.close();
    if (route.screen !== "lesson") document.body.classList.remove("presenting");
    app.send({ do: "go", ...route, glossary: route.screen === "glossary" });
  };
  const prepare = (): void => {
    const { done, isCoreOnly } = storage.settings();
    const ticked = done.filter((page) => typeof page === "string");
    app.send(
      { do: "route", isCoreOnly: isCoreOnly === true },
      ...(ticked.length > 0 ? [{ do: "carryOver", done: ticked }] : []),
      ...recoverAnswer(),
    );
  };
  app.restore = () => {
    prepare();
    if (!playground.restore()) go();
  };

  const main = h(
    "main",
    {},
    map(app),
    glossary(app),
    bench(app, playground, () => {
      if (app.state.playground) playground.run();
      else go();
    }),
  );
  document.body.replaceChildren(bar(app), trouble(app), main, activity(app), tip);
  listenToKeys(app);

  // A screen reader starts at the new page's heading.
  let hasTurned = false;
  app.watch(["position", "map", "glossary", "playground"], () => {
    if (!hasTurned) return;
    hasTurned = false;
    for (const scroller of [root, main, ...main.querySelectorAll(".side-words")]) scroller.scrollTop = 0;
    [...main.querySelectorAll("h1")].find((heading) => heading.offsetParent)?.focus({ preventScroll: true });
  });
  addEventListener("hashchange", () => {
    hasTurned = true;
    hideTip();
    go();
    app.interrupt();
  });
  addEventListener("storage", ({ key }) => {
    if (key === storage.progressKey) app.send();
  });
  darkScreen.addEventListener("change", () => {
    applyTheme();
    app.send();
  });
  app.send();
  loadFonts(app).catch(() => undefined);
}

applyTheme();
addEventListener("DOMContentLoaded", startPage);
