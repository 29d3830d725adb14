// What stands where a run would: a board, a table, versions of a program, or the reason that there is no run.
import type { App } from "./app.ts";
import { button, fill, h } from "./dom.ts";
import { board } from "./prediction.ts";
import { inline, sentence } from "./prose.ts";
import { versions } from "./versions.ts";

export function stage(app: App, runAgain: () => void): HTMLElement {
  const words = h("div", { class: "stage-words" });
  const element = h("section", { class: "card stage" }, board(app), versions(app), words);
  app.watch(["stage", "table", "problems"], () => {
    const { stage: kind, table, problems } = app.state;
    element.hidden = !kind || ["none", "run", "exercise"].includes(kind);
    element.dataset.kind = kind ?? "";
    words.role = kind === "problems" ? "alert" : null;
    if (table) {
      fill(
        words,
        h(
          "table",
          {},
          ...table.map((row, k) => h("tr", {}, ...row.map((cell) => h(k === 0 ? "th" : "td", {}, ...inline(cell))))),
        ),
      );
    } else if (kind === "problems") {
      fill(
        words,
        h("h2", {}, "This did not run"),
        ...(problems ?? []).map(({ file, line, message, source }) =>
          h(
            "article",
            { class: "box error" },
            file && h("h3", {}, line > 0 ? `${file}, line ${String(line)}` : file),
            h("p", {}, ...sentence(message)),
            source && h("pre", {}, source),
          ),
        ),
      );
    } else {
      fill(
        words,
        kind === "stopped" &&
          h(
            "div",
            { class: "empty" },
            h("p", {}, "Nothing is running."),
            button("Run it", runAgain, { class: "primary" }),
          ),
      );
    }
  });
  return element;
}
