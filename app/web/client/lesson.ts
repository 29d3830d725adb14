// The words of a lesson's page, its sliders, and the way to other pages.
import type { App } from "./app.ts";
import { type KernelDocument, toLink } from "./documents.ts";
import { button, fill, h } from "./dom.ts";
import { dotClass } from "./map.ts";
import { paragraphs } from "./prose.ts";
import { pageAddress } from "./routes.ts";

export function words(app: App): HTMLElement {
  const [dots, title, text] = [h("nav", { class: "dots", "aria-label": "Pages" }), h("h1", { tabindex: -1 }), h("div")];
  const element = h("div", {}, dots, title, text);
  app.watch(["position"], () => {
    const { here, pages = [] } = app.state.position ?? {};
    fill(
      dots,
      ...pages.map(
        (page, k) =>
          here &&
          h("a", {
            class: dotClass(page),
            href: pageAddress({ ...here, page: k + 1 }),
            title: page.title,
            "aria-current": k + 1 === here.page ? "page" : undefined,
            "aria-label": `Page ${String(k + 1)}: ${page.title}${page.isDone ? ", done" : ""}`,
          }),
      ),
    );
  });
  app.watch(["words"], () => {
    const shown = app.state.words;
    element.hidden = !shown;
    if (!shown) return;
    title.textContent = shown.title;
    fill(
      text,
      ...shown.problems.map((problem) => h("p", { class: "box error" }, problem)),
      paragraphs(shown.text),
      shown.notes.length > 0 &&
        h("details", { class: "box notes" }, h("summary", {}, "Lecturer's notes"), paragraphs(shown.notes)),
    );
  });
  return element;
}

export function sliders(app: App): HTMLElement {
  const element = h("div", { class: "sliders" });
  let built = "";
  app.watch(["sliders"], () => {
    const all = app.state.sliders ?? [];
    // A slider that is being dragged must stay the same element.
    const shape = JSON.stringify(all.map(({ name, label, positions }) => [name, label, positions]));
    if (shape !== built) {
      fill(
        element,
        ...all.map(({ name, label, positions }) => {
          const range = h("input", {
            type: "range",
            min: 0,
            max: positions - 1,
            "aria-label": label,
            input: () => {
              app.send({ do: "slider", name, position: range.valueAsNumber });
            },
          });
          return h("label", {}, h("span", {}, label), h("b"), range);
        }),
      );
    }
    built = shape;
    all.forEach(({ value, position }, k) => {
      const [, shown, range] = element.children[k]?.children ?? [];
      if (shown) shown.textContent = value.toLocaleString("en");
      if (range) range.ariaValueText = String(value);
      if (range instanceof HTMLInputElement && !range.matches(":active")) range.valueAsNumber = position;
    });
  });
  return element;
}

export function pageActions(app: App): HTMLElement {
  const element = h("div", { class: "buttons page-actions" });
  const edit = async (): Promise<void> => {
    const kernel = { version: 1, files: {}, ...(await app.ask({ type: "document" })) };
    location.hash = `#/run/${await toLink(kernel as KernelDocument)}`;
  };
  app.watch(["shuffle", "canEdit"], () => {
    const { shuffle, canEdit } = app.state;
    fill(
      element,
      shuffle &&
        button(
          "Shuffle",
          () => {
            app.send({ do: "shuffle" });
          },
          { title: "Run the threads in another legal order (U)" },
        ),
      shuffle && h("span", { class: "muted", role: "status" }, shuffle.order),
      shuffle?.isShuffled &&
        button(
          "Undo",
          () => {
            app.send({ do: "unshuffle" });
          },
          { class: "quiet", "aria-label": "Return to the page's order" },
        ),
      canEdit &&
        button(
          "Edit this kernel",
          () => {
            edit().catch((error: unknown) => {
              app.tell((error as Error).message);
            });
          },
          { class: "quiet edit" },
        ),
    );
  });
  return element;
}

export function turning(app: App): HTMLElement {
  const element = h("nav", { class: "buttons turning", "aria-label": "Turn the page" });
  app.watch(["position"], () => {
    const { position } = app.state;
    if (!position) {
      fill(element);
      return;
    }
    const { here, back, next, pages } = position;
    fill(
      element,
      h("a", { class: "button", rel: "prev", href: back ? pageAddress(back) : "#/" }, "Previous"),
      h("span", { class: "muted" }, `Page ${String(here.page)} of ${String(pages.length)}`),
      h(
        "a",
        { class: "button primary", rel: "next", href: next ? pageAddress(next) : "#/", title: next?.title },
        next ? (next.lesson === here.lesson ? "Next page" : "Next lesson") : "Finish",
      ),
    );
  });
  return element;
}
