// The controls that move through a run.
import type { App } from "./app.ts";
import { button, h } from "./dom.ts";
import type { Command } from "./state.ts";

export function transport(app: App): HTMLElement {
  const send = (command: Command) => () => {
    app.send(command);
  };
  const home = button("Return", send({ do: "home" }), {
    title: "To the step and the view that this page is about (J)",
  });
  const back = button("Back", send({ do: "step", up: false }), { "aria-label": "Step back", title: "Left arrow" });
  const play = button("Play", send({ do: "play" }), { class: "play", title: "Space" });
  const forward = button("Step", send({ do: "step", up: true }), {
    class: "primary",
    "aria-label": "Step forward",
    title: "Right arrow",
  });
  const pace = button("", send({ do: "pace" }), {
    class: "quiet pace",
    title: "Step by line, by barrier or by launch (G)",
  });
  const scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    input: () => {
      app.send({ do: "seek", step: scrubber.valueAsNumber });
    },
  });
  const position = h("span", { class: "position" });
  const status = button("", send({ do: "nextFinding" }), { title: "Go to the next finding (F)" });
  const element = h(
    "div",
    { class: "card transport", role: "group", "aria-label": "Steps" },
    back,
    play,
    forward,
    home,
    pace,
    scrubber,
    position,
    status,
  );

  app.watch(["transport", "isAway"], () => {
    const now = app.state.transport;
    element.hidden = !now;
    if (!now) return;
    home.hidden = typeof app.state.isAway !== "boolean";
    // Not `disabled`, which would drop the keyboard's focus at an end.
    home.ariaDisabled = String(!app.state.isAway);
    back.ariaDisabled = String(now.step === 0);
    forward.ariaDisabled = String(now.step === now.last);
    play.textContent = now.isPlaying ? "Pause" : "Play";
    pace.textContent = `by ${now.pace}`;
    Object.assign(scrubber, { max: now.last, value: now.step, ariaValueText: now.position });
    position.textContent = now.position;
    Object.assign(status, { textContent: now.status, className: `quiet status ${now.severity}` });
  });
  return element;
}
