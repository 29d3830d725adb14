// An exercise: its task, the learner's answer, and the verdict.
import type { App } from "./app.ts";
import { button, download, fill, h } from "./dom.ts";
import { EditorPanel } from "./editor_panel.ts";
import { listingOf } from "./listing.ts";
import { paragraphs, sentence } from "./prose.ts";
import type { Command } from "./state.ts";
import * as storage from "./storage.ts";

/** What was typed while the engine was busy or starting, and so never reached the stored progress. */
export function recoverAnswer(): Command[] {
  const { key, before, text } = storage.parseVersion1(storage.read(storage.unsentKey)) ?? {};
  const isWhole = Array.isArray(key) && [key[0], key[1], before, text].every((part) => typeof part === "string");
  return isWhole ? [{ do: "type", key, before, text }] : [];
}

export function task(app: App): HTMLElement {
  const element = h("div");
  app.watch(["exercise"], () => {
    const { exercise } = app.state;
    if (!exercise) {
      fill(element);
      return;
    }
    fill(
      element,
      h(
        "section",
        { class: `box ${exercise.isPassed ? "good" : "accent"}` },
        h("h3", {}, exercise.findsABug ? "Find the bug" : "Exercise", exercise.isPassed && ": passed"),
        paragraphs(exercise.task),
      ),
      ...exercise.hints.map((hint, k) =>
        h("section", { class: "box" }, h("h3", {}, `Hint ${String(k + 1)}`), paragraphs(hint)),
      ),
      exercise.hintsLeft > 0 &&
        h(
          "div",
          { class: "buttons" },
          button("Give me a hint", () => {
            app.send({ do: "hint" });
          }),
          h("span", { class: "muted" }, `${String(exercise.hintsLeft)} left`),
        ),
    );
  });
  return element;
}

export function verdict(app: App): HTMLElement {
  const element = h("section", { class: "card verdict", "aria-live": "polite", "aria-label": "Verdict" });
  app.watch(["verdict", "exercise"], () => {
    const { verdict: shown, exercise } = app.state;
    if (!shown || !exercise) {
      fill(element);
    } else if (exercise.needsInstallation && !shown.isPassed) {
      fill(
        element,
        h("h2", {}, "This one needs warpwalk on a computer"),
        h(
          "p",
          {},
          "Its answer is a whole program, and a browser cannot run host code. You can finish the lesson without it.",
        ),
        h(
          "p",
          {},
          h("a", { href: "installing.html", target: "_blank" }, "Install warpwalk"),
          ", save your answer, and run:",
        ),
        h("pre", {}, `warpwalk grade ${exercise.name} ${exercise.file} --run-host-code`),
      );
    } else {
      fill(
        element,
        h("h2", { class: shown.isPassed ? "good" : shown.reasons.length > 0 ? "error" : undefined }, shown.title),
        shown.text && h("p", { class: "muted" }, shown.text),
        ...shown.reasons.map(({ heading, message, line, step }) =>
          h(
            "article",
            { class: "box error" },
            h("h3", {}, line > 0 ? `${heading}, line ${String(line)}` : heading),
            h("p", {}, ...sentence(message)),
            step !== null &&
              button(
                "Go to its step",
                () => {
                  app.send({ do: "seek", step });
                },
                { class: "quiet" },
              ),
          ),
        ),
        shown.trials.length > 0 &&
          h(
            "ul",
            { class: `trials${shown.isPassed ? " passed" : ""}` },
            ...shown.trials.map((trial) => h("li", {}, trial)),
          ),
      );
    }
  });
  return element;
}

export function answer(app: App): HTMLElement {
  let key: [string, string] | undefined;
  let [stored, sent] = [{ key, text: "" }, ""];
  let opened = "";
  const send = (action: string) => () => {
    app.send({ do: action });
  };
  const grade = (): void => {
    // A new engine may have started from another tab's text.
    if (!app.state.exercise?.needsInstallation)
      app.send({ do: "type", key, before: sent, text: sent }, { do: "grade" });
  };
  const keepUnsent = (): void => {
    const { key: page, text: before } = stored;
    storage.write(
      storage.unsentKey,
      before === sent ? null : JSON.stringify({ version: 1, key: page, before, text: sent }),
    );
  };
  const editor = new EditorPanel(app, {
    onSubmit: grade,
    onChange: (text) => {
      app.send({ do: "type", key, before: sent, text });
      sent = text;
      keepUnsent();
    },
  });
  app.addEventListener("done", (event) => {
    for (const command of (event as CustomEvent<Command[]>).detail) {
      if (command.do !== "type" || typeof command.text !== "string") continue;
      if (recoverAnswer()[0]?.text === command.text) storage.write(storage.unsentKey, null);
      if (String(command.key) !== String(stored.key)) continue;
      stored.text = command.text;
      keepUnsent();
    }
  });

  const [offers, solution] = [h("div"), h("div", { class: "solution" })];
  const buttons = h("div", { class: "buttons actions" });
  const element = h(
    "section",
    { class: "card editing", "aria-label": "Your answer" },
    editor.element,
    offers,
    buttons,
    solution,
  );
  app.watch(["answer"], () => {
    const shown = app.state.answer;
    element.hidden = !shown;
    const isSamePage = String(shown?.key) === String(key);
    key = shown?.key;
    // A new engine starts from what is stored, which may be behind the editor.
    if (!shown || (isSamePage && shown.isNew)) return;
    sent = shown.text;
    stored = { key, text: sent };
    // Not as an edit: undoing a swap would replace one answer by the other.
    editor.open(sent);
  });
  app.watch(["exercise", "canRepair"], () => {
    const { exercise, canRepair } = app.state;
    if (!exercise) return;
    fill(
      offers,
      canRepair &&
        h("p", { class: "offer" }, "Pasting changed some quotes, dashes or spaces.", button("Repair", send("repair"))),
      exercise.hasOtherText &&
        h("p", { class: "offer" }, "A different answer of yours is kept.", button("Swap to it", send("otherText"))),
    );
    fill(
      buttons,
      !exercise.needsInstallation && button("Grade", grade, { class: "primary", title: "Ctrl+Enter" }),
      button("Start again", send("startAgain"), { title: "Your text is kept, and you can swap back to it" }),
      button("Save as a file", () => {
        download(exercise.file, editor.text);
      }),
    );
    if (opened === exercise.name) return;
    opened = exercise.name;
    fill(
      solution,
      exercise.solution && h("details", {}, h("summary", {}, "Reveal the solution"), listingOf(exercise.solution)),
    );
  });
  app.watch(["verdict", "lines0"], () => {
    const { verdict: shown, lines0 } = app.state;
    if (!shown) return;
    editor.mark(
      shown.gradedText,
      shown.reasons.map(({ line, message }) => ({ line, message, severity: "error" })),
      lines0?.file === 0 ? lines0.current : 0,
    );
    element.classList.toggle("mirrors", lines0?.file === 0 && shown.gradedText === editor.text);
  });
  return element;
}
