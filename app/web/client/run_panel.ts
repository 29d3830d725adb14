// One run: its views, its caption, its source and its variables.
import type { App } from "./app.ts";
import { button, capitalised, fill, h, reveal } from "./dom.ts";
import { linesOf, threadDots } from "./listing.ts";
import { livePicture } from "./picture.ts";
import { sentence } from "./prose.ts";
import type { Side } from "./state.ts";

function chooser(app: App, side: Side): HTMLElement {
  const select = (): void => {
    const whole = (field: HTMLInputElement): number =>
      Math.max(0, Math.min(Math.floor(field.valueAsNumber) || 0, Number(field.max)));
    app.send({ do: "select", side, block: whole(block), thread: thread.value === "" ? null : whole(thread) });
  };
  const block = h("input", { type: "number", min: 0, change: select });
  const thread = h("input", { type: "number", min: 0, placeholder: "all", change: select });
  const blockLabel = h("label", {}, "Block", block);
  const follow = button(
    "Follow",
    () => {
      app.send({ do: "follow", side });
    },
    { title: "Step only through the lines that this thread runs (T)" },
  );
  const element = h("div", { class: "chooser" }, blockLabel, h("label", {}, "Thread", thread), follow);
  app.watch([`run${side}`], () => {
    const selection = app.state[`run${side}`]?.selection;
    element.hidden = !selection;
    if (!selection) return;
    Object.assign(block, { value: selection.block, max: selection.blocks - 1 });
    Object.assign(thread, { value: selection.thread ?? "", max: selection.threads - 1 });
    blockLabel.hidden = selection.blocks === 1;
    follow.hidden = selection.thread === null;
    follow.ariaPressed = String(selection.isFollowing);
  });
  return element;
}

function figure(app: App, side: Side): HTMLElement {
  const title = h("h2");
  const tabs = h("div", { class: "tabs", role: "group", "aria-label": "Views" });
  const zoom = (amount: number) => () => {
    app.send({ do: "picture", picture: `view${side}`, side, action: "zoom", amount });
  };
  const zooming = h(
    "div",
    { class: "zooming" },
    button("−", zoom(-1), { "aria-label": "Zoom out" }),
    button("+", zoom(1), { "aria-label": "Zoom in" }),
  );
  const caption = h("div", { class: "caption" });
  const madeBy = h("small", { class: "made-by" });
  const element = h(
    "section",
    { class: "card diagram", "aria-label": "Diagram" },
    title,
    tabs,
    livePicture(app, `view${side}`, side, "Diagram"),
    caption,
    h("footer", {}, chooser(app, side), zooming, madeBy),
  );

  app.watch([`run${side}`], () => {
    const run = app.state[`run${side}`];
    element.hidden = !run?.hasDiagram;
    if (!run) return;
    fill(title, run.title);
    fill(
      tabs,
      ...run.views.map((name) =>
        button(
          capitalised(name),
          () => {
            app.send({ do: "view", side, name });
          },
          { "aria-pressed": name === run.view },
        ),
      ),
    );
    madeBy.textContent = run.madeBy;
  });
  app.watch([`view${side}`], () => {
    // It keeps its room, or its coming would change the frame that brought it.
    zooming.style.visibility = app.state[`view${side}`]?.zooms.length ? "" : "hidden";
  });
  app.watch([`caption${side}`], () => {
    const words = app.state[`caption${side}`];
    caption.ariaLive = side === 0 && !app.state.transport?.isPlaying ? "polite" : "off";
    fill(
      caption,
      words && h("p", {}, ...sentence(words.summary)),
      ...(words?.examples ?? []).map((text) => h("code", { class: "example" }, text)),
    );
  });
  return element;
}

function source(app: App, side: Side): HTMLElement {
  const name = h("h2");
  const lines = h("div", {
    class: "lines",
    tabindex: 0,
    role: "group",
    "aria-label": "Source. Down and Up choose a line, and Enter runs to it.",
  });
  const element = h("section", { class: "card source" }, name, lines);
  lines.addEventListener("click", ({ target }) => {
    const line = target instanceof Element ? target.closest<HTMLElement>(".line") : null;
    const file = app.state[`lines${side}`]?.file ?? null;
    if (line && file !== null && getSelection()?.isCollapsed !== false)
      app.send({ do: "line", side, file, line: Number(line.dataset.line) });
  });
  lines.addEventListener("keydown", (event) => {
    const chosen = lines.querySelector<HTMLElement>("[data-chosen]");
    const from = chosen ?? lines.querySelector(".current") ?? lines.firstElementChild;
    if (event.key === "Enter") chosen?.click();
    const next = { ArrowDown: from?.nextElementSibling, ArrowUp: from?.previousElementSibling }[event.key];
    if (!next || !lines.matches(":focus-visible")) return;
    event.preventDefault();
    chosen?.removeAttribute("data-chosen");
    next.setAttribute("data-chosen", "");
    reveal(lines, next);
  });
  const showCurrent = (): void => {
    const current = lines.querySelector(".current");
    if (current) reveal(lines, current);
  };
  new ResizeObserver(showCurrent).observe(lines);

  app.watch([`source${side}`], () => {
    const listing = app.state[`source${side}`];
    element.hidden = !listing;
    name.textContent = listing?.name ?? "";
    lines.replaceChildren(...(listing ? linesOf(listing) : []));
  });
  let marked: Element[] = [];
  app.watch([`source${side}`, `lines${side}`], () => {
    for (const line of marked) {
      line.className = "line";
      line.removeAttribute("title");
      line.ariaCurrent = null;
      line.querySelector(".threads")?.remove();
    }
    const { current = 0, marks = {}, file = null } = app.state[`lines${side}`] ?? {};
    lines.classList.toggle("live", file !== null);
    marked = [...new Set([current, ...Object.keys(marks).map(Number)])].flatMap((number) => {
      const [line, mark] = [lines.children[number - 1], marks[number]];
      if (!line) return [];
      line.classList.toggle("current", number === current);
      line.ariaCurrent = number === current ? "step" : null;
      if (mark?.severity) line.classList.add(`has-${mark.severity}`);
      if (mark?.finding) line.setAttribute("title", mark.finding);
      if (mark?.threads) line.append(threadDots(mark));
      return [line];
    });
    showCurrent();
  });
  return element;
}

export function runPanel(app: App, side: Side): HTMLElement {
  const variables = h(
    "section",
    { class: "card variables", "aria-label": "Variables" },
    livePicture(app, `variables${side}`, side, "Variables"),
  );
  const code = h("div", { class: "code" }, source(app, side), variables);
  const element = h("div", { class: "run" }, figure(app, side), code);
  app.watch([`run${side}`, `source${side}`], () => {
    const [run, listing] = [app.state[`run${side}`], app.state[`source${side}`]];
    element.dataset.view = run?.view ?? "";
    variables.hidden = !run?.hasVariables;
    code.hidden = variables.hidden && !listing;
    element.hidden = code.hidden && !run?.hasDiagram;
  });
  return element;
}
