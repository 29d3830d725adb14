// Two ways to write one program, side by side. Lines of one name light up together.
import type { App } from "./app.ts";
import { button, fill, h, reveal } from "./dom.ts";
import { listingOf } from "./listing.ts";
import type { Version } from "./state.ts";

export function versions(app: App): HTMLElement {
  const element = h("div", { class: "versions" });
  let chosen = [0, 1];
  let lit = "";

  const light = (name: string): void => {
    lit = name;
    for (const chip of element.querySelectorAll(".legend button")) chip.ariaPressed = String(chip.textContent === lit);
    for (const line of element.querySelectorAll<HTMLElement>("[data-link]"))
      line.classList.toggle("current", line.dataset.link === lit);
    for (const lines of element.querySelectorAll<HTMLElement>(".lines")) {
      const first = lines.querySelector(".current");
      if (first) reveal(lines, first);
    }
  };

  const column = (all: Version[], side: number): HTMLElement | undefined => {
    const version = all[chosen[side] ?? 0];
    if (!version) return undefined;
    const lines = listingOf(version.listing);
    for (const line of lines.querySelectorAll<HTMLElement>(".line")) {
      const name = version.links[line.dataset.line ?? ""];
      if (name === undefined) continue;
      Object.assign(line, {
        title: name,
        onclick: () => {
          light(name);
        },
      }).dataset.link = name;
    }
    const choose = (k: number) => () => {
      chosen = chosen.map((was, each) => (each === side ? k : was === k ? (chosen[side] ?? 0) : was));
      show();
    };
    return h(
      "div",
      { class: "version" },
      h(
        "div",
        { class: "buttons" },
        ...all.map(({ name }, k) =>
          button(name, choose(k), {
            "aria-pressed": k === chosen[side],
            "aria-label": `${name}, ${side === 0 ? "first" : "second"} listing`,
          }),
        ),
      ),
      lines,
    );
  };

  const show = (): void => {
    const all = app.state.versions?.versions ?? [];
    const names = new Set(chosen.flatMap((k) => Object.values(all[k]?.links ?? {})));
    fill(
      element,
      all.length > 0 &&
        h(
          "div",
          { class: "buttons legend" },
          ...[...names].map((name = "") =>
            button(name, () => {
              light(name);
            }),
          ),
        ),
      column(all, 0),
      column(all, 1),
    );
    requestAnimationFrame(() => {
      light(lit);
    });
  };

  app.watch(["versions"], () => {
    chosen = [0, 1];
    lit = app.state.versions?.marked ?? "";
    show();
  });
  return element;
}
