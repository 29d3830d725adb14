// The course's terms, and a search of them.
import type { App } from "./app.ts";
import { counted, fill, h } from "./dom.ts";
import { paragraphs } from "./prose.ts";
import { pageAddress } from "./routes.ts";
import type { Term } from "./state.ts";

/** Lower is better: the term itself, a start of it, a part of it, and last its meaning. Below 0 for no match. */
function rank({ term, forms, meaning }: Term, wanted: string): number {
  const names = [term, ...forms].map((name) => name.toLowerCase());
  return [
    names[0] === wanted,
    names.includes(wanted),
    names.some((name) => name.startsWith(wanted)),
    names.some((name) => name.includes(wanted)),
    meaning.some(({ spans }) =>
      spans
        .map(({ text }) => text)
        .join("")
        .toLowerCase()
        .includes(wanted),
    ),
  ].indexOf(true);
}

export function glossary(app: App): HTMLElement {
  const list = h("dl", { class: "card glossary" });
  const tally = h("span", { class: "muted", role: "status" });
  const show = (): void => {
    const wanted = search.value.trim().toLowerCase();
    const found = (app.state.glossary ?? [])
      .map((term) => ({ term, place: rank(term, wanted) }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => a.place - b.place);
    tally.textContent =
      found.length > 0 || !wanted ? counted(found.length, "term") : `No term matches “${search.value.trim()}”.`;
    fill(
      list,
      ...found.map(({ term: { term, meaning, lesson } }) =>
        h(
          "div",
          {},
          h("dt", {}, term),
          h("dd", {}, paragraphs(meaning), lesson && h("a", { href: pageAddress(lesson) }, lesson.title)),
        ),
      ),
    );
  };
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the glossary",
    input: show,
  });
  const element = h(
    "div",
    { class: "front" },
    h(
      "header",
      { class: "welcome" },
      h("h1", { tabindex: -1 }, "Glossary"),
      h("div", { class: "buttons" }, search, tally),
    ),
    list,
  );
  app.watch(["glossary"], () => {
    element.hidden = !app.state.glossary;
    show();
  });
  return element;
}
