// The keyboard, with the window's keys, and Present mode.
import type { App } from "./app.ts";
import { h } from "./dom.ts";
import { showDialog } from "./sharing.ts";
import type { Command } from "./state.ts";
import { hideTip } from "./tip.ts";

const zoom = (action: string, amount: number): Command => ({
  do: "picture",
  picture: "view0",
  side: 0,
  action,
  amount,
});

const commands: Record<string, Command | undefined> = {
  ArrowRight: { do: "step", up: true },
  ArrowLeft: { do: "step", up: false },
  Home: { do: "seek", step: 0 },
  End: { do: "seek", step: 2 ** 31 },
  ArrowDown: { do: "nextThread", up: true },
  ArrowUp: { do: "nextThread", up: false },
  "]": { do: "nextBlock", up: true },
  "[": { do: "nextBlock", up: false },
  " ": { do: "play" },
  g: { do: "pace" },
  t: { do: "follow" },
  f: { do: "nextFinding" },
  j: { do: "home" },
  Escape: { do: "unmark" },
  "+": zoom("zoom", 1),
  "=": zoom("zoom", 1),
  "-": zoom("zoom", -1),
  h: zoom("pan", -1),
  l: zoom("pan", 1),
  0: { do: "unzoom" },
};

const keyList = [
  ["Right, Left", "Step forward, back"],
  ["Home, End", "The first step, the last"],
  ["Space", "Play or pause"],
  ["G", "Step by line, barrier or launch"],
  ["Down, Up", "The next thread, the one before"],
  ["] [", "The next block, the one before"],
  ["T", "Follow the chosen thread"],
  ["F", "The next finding"],
  ["1 to 9", "The views"],
  ["+ − 0, H L", "Zoom and pan"],
  ["N, B", "The next page, the one before"],
  ["J", "Return to the page's step"],
  ["U", "Shuffle"],
  ["P", "Present. Page Down then gives the answer, and turns the page"],
  ["Ctrl+Enter", "Run or grade"],
  ["Esc", "Clear the marks"],
];

export function showKeys(): void {
  showDialog(
    "Keys",
    h("table", {}, ...keyList.map(([keys, meaning]) => h("tr", {}, h("th", {}, keys), h("td", {}, meaning)))),
  );
}

const isPresenting = (): boolean => document.body.classList.contains("presenting");

export function present(app: App, isOn: boolean): void {
  document.body.classList.toggle("presenting", isOn);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  app.dispatchEvent(new Event("present"));
  app.send();
}

function turnPage(forwards: boolean): void {
  document.querySelector<HTMLElement>(`.turning [rel=${forwards ? "next" : "prev"}]`)?.click();
}

/** The question, then its answer, then the next page: a clicker's two buttons are enough. */
function moveInTalk(app: App, forwards: boolean): void {
  const { prediction, activity } = app.state;
  if (forwards && activity) return;
  if (forwards && prediction && !prediction.judged)
    app.send(...(prediction.hasGuess ? [{ do: "check" }] : []), { do: "giveUp" });
  else if (!forwards && prediction?.judged) app.send({ do: "tryAgain" });
  else turnPage(forwards);
}

/** Returns whether the key was ours. */
function handle(app: App, key: string, isOnControl: boolean): boolean {
  const { transport, position, run0, shuffle } = app.state;
  if (isOnControl && key === " ") return false;
  const forwards =
    ["PageDown", " ", "ArrowDown"].includes(key) || (key === "ArrowRight" && transport?.step === transport?.last);
  const backwards = ["PageUp", "ArrowUp"].includes(key) || (key === "ArrowLeft" && !transport?.step);
  const view = run0?.views[Number(key) - 1];
  const command = commands[key];
  if (isPresenting() && position && (forwards || backwards)) moveInTalk(app, forwards);
  else if (key === "?") showKeys();
  else if (key === "Escape" && isPresenting()) present(app, false);
  else if (key === "p" && app.state.stage) present(app, !isPresenting());
  else if ((key === "n" || key === "b") && position) turnPage(key === "n");
  else if (key === "u" && shuffle) app.send({ do: "shuffle" });
  else if (view !== undefined) app.send({ do: "view", name: view });
  else if (command && transport) app.send(command);
  else return false;
  return true;
}

export function listenToKeys(app: App): void {
  addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    if (event.key === "Escape") hideTip();
    const isText = target.closest(
      "textarea, select, dialog, .cm-editor, input:not([type=range], [type=radio], [type=checkbox])",
    );
    // A slider keeps the arrows, and so does a listing that Tab has chosen, to scroll.
    const keepsArrows =
      target.matches("input, .lines:focus-visible, pre:focus-visible") &&
      /^(Arrow|Home|End)/.test(event.key) &&
      (target.matches("input") || /Up|Down/.test(event.key));
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isText || keepsArrows) return;
    if (
      handle(
        app,
        event.key.length === 1 ? event.key.toLowerCase() : event.key,
        target.matches("button, summary, input"),
      )
    )
      event.preventDefault();
  });
}
