// The course's map, with the learner's progress.
import type { App } from "./app.ts";
import { button, counted, download, fileButton, fill, h } from "./dom.ts";
import { offlineOffer } from "./offline.ts";
import { paragraphs } from "./prose.ts";
import { pageAddress } from "./routes.ts";
import type { MapLesson, PageDot } from "./state.ts";
import * as storage from "./storage.ts";

const largestProgressFile = 16 << 20;

export const dotClass = ({ isDone, isExercise }: PageDot): string =>
  `dot${isDone ? " done" : ""}${isExercise ? " exercise" : ""}`;

function lessonCard(lesson: MapLesson): HTMLElement {
  const needed = lesson.pages.filter((page) => !page.isOptional);
  const done = `${String(needed.filter((page) => page.isDone).length)} of ${counted(needed.length, "page")} done`;
  return h(
    "article",
    { class: `card lesson${lesson.isFinished ? " finished" : ""}` },
    h("span", { class: "number" }, lesson.number || "•"),
    h("h3", {}, h("a", { href: pageAddress({ lesson: lesson.name, page: lesson.resume }) }, lesson.title)),
    paragraphs(lesson.summary),
    h(
      "footer",
      {},
      h(
        "span",
        { class: "dots", role: "img", "aria-label": done },
        ...needed.map((page) => h("span", { class: dotClass(page) })),
      ),
      lesson.isCore && h("span", { class: "tag" }, "short route"),
    ),
  );
}

function progressFile(app: App): HTMLElement {
  const said = h("span", { role: "status" });
  const load = async (file: File): Promise<void> => {
    if (file.size > largestProgressFile)
      throw new Error(`${file.name} is too large to be a progress file. Nothing was changed.`);
    const { text } = await app.ask({ type: "readProgress", name: file.name }, file);
    app.send({ do: "import", text });
    said.textContent = `${file.name} has been added to your progress.`;
  };
  return h(
    "section",
    {},
    h("h2", {}, "Your progress"),
    h(
      "p",
      {},
      "It stays in this browser, with your answers. A file takes it to another, or to warpwalk on a computer: ",
      h("code", {}, "warpwalk progress --import FILE"),
      " reads it there, and ",
      h("code", {}, "--export"),
      " writes one.",
    ),
    h(
      "div",
      { class: "buttons" },
      button("Save it as a file", () => {
        download(
          "warpwalk-progress.json",
          storage.read(storage.progressKey) ?? '{"version": 1, "recent": [], "pages": []}',
        );
      }),
      fileButton("Add from a file", { accept: ".json" }, ([file]) => {
        said.textContent = "";
        if (file)
          load(file).catch((error: unknown) => {
            app.tell((error as Error).message);
          });
      }),
      said,
    ),
  );
}

export function map(app: App): HTMLElement {
  const lessons = h("div");
  const element = h(
    "div",
    { class: "front" },
    lessons,
    h("div", { class: "keeping" }, progressFile(app), offlineOffer(app)),
    h("small", {}, "Made with warpwalk. ", h("a", { href: "licences.txt" }, "Licences")),
  );
  app.watch(["map"], () => {
    const shown = app.state.map;
    element.hidden = !shown;
    if (!shown) return;
    const pages = shown.lessons.flatMap((lesson) => lesson.pages).filter((page) => !page.isOptional);
    const done = pages.filter((page) => page.isDone).length;
    const route = h("input", {
      type: "checkbox",
      checked: shown.isCoreOnly,
      change: () => {
        storage.changeSettings({ isCoreOnly: route.checked });
        app.send({ do: "route", isCoreOnly: route.checked });
      },
    });
    const first = { lesson: shown.lessons[0]?.name ?? "", page: 1 };
    fill(
      lessons,
      h(
        "header",
        { class: "welcome" },
        h("h1", { tabindex: -1 }, document.documentElement.dataset.course),
        h(
          "p",
          {},
          "Real CUDA kernels, thread by thread, forwards and backwards. They run here in your browser, with no GPU and nothing to install.",
        ),
        h(
          "div",
          { class: "buttons" },
          h(
            "a",
            { class: "button primary", id: "resume", href: pageAddress(shown.next ?? first) },
            shown.next
              ? `Continue: ${shown.next.title}`
              : done === pages.length
                ? "All done. Go through it again"
                : "Start",
          ),
          h("a", { class: "button", href: "#/playground" }, "Try your own kernel"),
          shown.hasCore && h("label", { class: "switch" }, route, "Short route"),
          h(
            "span",
            { class: "muted" },
            `${counted(shown.lessons.length, "lesson")}, ${String(done)} of ${counted(pages.length, "page")} done`,
          ),
        ),
      ),
      ...[...new Set(shown.lessons.map(({ part }) => part))].map((part) =>
        h(
          "section",
          { class: "part" },
          part && h("h2", {}, part),
          h("div", { class: "lessons" }, ...shown.lessons.filter((lesson) => lesson.part === part).map(lessonCard)),
        ),
      ),
    );
  });
  return element;
}
