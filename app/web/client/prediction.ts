// A prediction: its question, and the board on which threads and cells are chosen.
import type { App } from "./app.ts";
import { button, counted, fill, h, isWide } from "./dom.ts";
import { fingerReach, frameIn, paint, svgElement } from "./picture.ts";
import { inline, paragraphs } from "./prose.ts";
import type { Prediction } from "./state.ts";

const isClicked = ({ kind }: Prediction): boolean => kind === "threads" || kind === "cells";

/** A wrong guess gets a clue, and only "Show me" gives the answer. */
function checking(app: App): HTMLElement {
  const element = h("div", { class: "checking" });
  app.watch(["prediction"], () => {
    const { prediction } = app.state;
    if (!prediction || prediction.judged) {
      fill(element);
      return;
    }
    const check = (): void => {
      app.send({ do: "check" });
    };
    const noun = prediction.kind === "threads" ? "thread" : "cell";
    fill(
      element,
      isClicked(prediction) &&
        h(
          "p",
          { class: "muted" },
          prediction.chosen > 0 ? `${counted(prediction.chosen, noun)} chosen.` : `Choose ${noun}s on the board.`,
        ),
      prediction.miss !== null &&
        h("p", { class: "miss", role: "alert" }, h("b", {}, "Not quite. "), prediction.miss, " Try again."),
      h(
        "div",
        { class: "buttons" },
        button("Check", check, { class: "primary", disabled: !prediction.hasGuess }),
        isClicked(prediction) && !prediction.hasGuess && button("None of them", check),
        button("Show me", () => {
          app.send({ do: "giveUp" });
        }),
      ),
    );
  });
  return element;
}

function answering(app: App, prediction: Prediction): HTMLElement | undefined {
  if (prediction.kind === "choice") {
    return h(
      "div",
      { role: "radiogroup", "aria-label": "Your prediction" },
      ...prediction.choices.map((choice, index) =>
        h(
          "label",
          { class: "choice" },
          h("input", {
            type: "radio",
            name: "choice",
            change: () => {
              app.send({ do: "choose", index });
            },
          }),
          h("span", {}, ...inline(choice)),
        ),
      ),
    );
  }
  if (prediction.kind !== "number") return undefined;
  const field = h("input", {
    type: "text",
    class: "guess",
    autocomplete: "off",
    maxlength: 24,
    placeholder: "Type a number",
    "aria-label": "Your prediction",
    input: () => {
      app.send({ do: "guess", text: field.value });
    },
    keydown: ({ key }: KeyboardEvent) => {
      if (key === "Enter") app.send({ do: "check" });
    },
  });
  return field;
}

export function question(app: App): HTMLElement {
  const [asked, outcome] = [h("div"), h("div", { "aria-live": "polite" })];
  const element = h("section", { "aria-label": "Prediction" }, h("h3", {}, "Predict"), asked, checking(app), outcome);
  let last = "";
  app.watch(["prediction", "sliders", "shuffle"], () => {
    const { prediction, sliders, shuffle } = app.state;
    element.hidden = !prediction;
    // What is typed or ticked stays while the question does.
    const subject = JSON.stringify([
      prediction?.ask,
      prediction?.choices,
      prediction?.judged,
      sliders,
      shuffle,
      app.engines,
    ]);
    if (subject === last) return;
    last = subject;
    if (!prediction) return;
    const { judged } = prediction;
    element.className = `box question ${judged?.isRight ? "good" : "accent"}`;
    fill(asked, paragraphs(prediction.ask), !judged && answering(app, prediction));
    fill(
      outcome,
      ...(judged
        ? [
            h("p", { class: "outcome" }, judged.heading),
            paragraphs(judged.reason),
            button("Try again", () => {
              app.send({ do: "tryAgain" });
            }),
          ]
        : []),
    );
    if (judged) outcome.scrollIntoView({ block: "nearest" });
  });
  return element;
}

export function board(app: App): HTMLElement {
  const svg = svgElement("svg");
  svg.setAttribute("aria-hidden", "true");
  const targets = h("div", { class: "targets", role: "group", "aria-label": "The board" });
  const room = h("div", { class: "board-room" }, h("div", { class: "board-picture" }, svg, targets));
  const element = h("div", { class: "board" }, room, checking(app));
  // A finger covers more than a small cell.
  room.addEventListener("click", ({ target, clientX, clientY }) => {
    if (target instanceof HTMLButtonElement) return;
    const gapTo = (each: Element): number => {
      const { left, right, top, bottom } = each.getBoundingClientRect();
      return Math.hypot(Math.max(left - clientX, clientX - right, 0), Math.max(top - clientY, clientY - bottom, 0));
    };
    [...targets.querySelectorAll("button")]
      .filter((each) => gapTo(each) < fingerReach / 2)
      .sort((a, b) => gapTo(a) - gapTo(b))[0]
      ?.click();
  });
  // On a phone it is as tall as it needs.
  const height = (): number => (isWide() ? room.offsetHeight - 4 : 240);
  // Less the scrollbar that a tall board brings, so that its coming changes no frame.
  app.offerFrame("board", room, () => frameIn(room.offsetWidth - 16, height(), { width: 340, height: 200 }));
  app.watch(["stage"], () => {
    element.hidden = app.state.stage !== "board";
  });
  app.watch(["board"], () => {
    const picture = app.state.board;
    paint(svg, svg, picture);
    const share = (length: number, whole = 1): string => `${String((100 * length) / whole)}%`;
    fill(
      targets,
      ...(picture?.targets ?? []).map(({ rect: [x, y, width, height], name, index, isChosen }) => {
        const style = `left: ${share(x, picture?.width)}; top: ${share(y, picture?.height)}; width: ${share(width, picture?.width)}; height: ${share(height, picture?.height)}`;
        return index === null
          ? h("span", { style, title: name, role: "img", "aria-label": name })
          : button(
              "",
              () => {
                app.send({ do: "toggle", index });
              },
              { style, title: name, role: "checkbox", "aria-label": name, "aria-checked": isChosen },
            );
      }),
    );
  });
  return element;
}
