// The engine's Drawings, and the pointer and keys in them. Their markup is the engine's own, with all text escaped.
import type { App } from "./app.ts";
import { h } from "./dom.ts";
import { sentence } from "./prose.ts";
import type { Picture, PictureName, Side } from "./state.ts";
import { hideTip, showTip } from "./tip.ts";

// As the engine's least_frame. In less room, the picture shrinks.
const leastFrame = { width: 440, height: 280 };
// Two runs are there to be compared cell by cell, so they shrink before they fold.
const leastOfPair = { width: 480, height: 300 };
export const fingerReach = 22;
const leastDrag = 6;
const arrows: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function svgElement<Tag extends keyof SVGElementTagNameMap>(tag: Tag): SVGElementTagNameMap[Tag] {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

export function paint(svg: SVGSVGElement, layer: SVGElement, picture: Picture | null | undefined): void {
  svg.setAttribute("viewBox", `0 0 ${String(picture?.width ?? 1)} ${String(picture?.height ?? 1)}`);
  layer.innerHTML = picture?.svg ?? "";
}

export function frameIn(width: number, height: number, least = leastFrame): [number, number] {
  const wanted = document.body.classList.contains("presenting") ? Math.max(innerHeight / 620, 1) : 1;
  const scale = Math.min(wanted, width / least.width, Math.max(height, 1) / least.height);
  return [Math.floor(width / scale), Math.floor(Math.max(height, 1) / scale)];
}

export function livePicture(app: App, name: PictureName, side: Side, label: string): HTMLElement {
  const [svg, layer, marks] = [svgElement("svg"), svgElement("g"), svgElement("g")];
  svg.append(layer, marks);
  svg.setAttribute("aria-hidden", "true");
  const element = h(
    "div",
    {
      class: "picture",
      tabindex: 0,
      role: "application",
      "aria-label": `${label}. The arrow keys move through its parts, Enter chooses one, and Escape leaves it.`,
    },
    svg,
  );
  const act = (action: string, details = {}): void => {
    app.send({ do: "picture", picture: name, side, action, ...details });
  };
  const pointOf = ({ clientX, clientY }: MouseEvent): { x: number; y: number } => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    return { x, y };
  };
  const canZoomAt = (at: { x: number; y: number }): boolean =>
    app.state[name]?.zooms.some(
      ([x, y, width, height]) => at.x >= x && at.x < x + width && at.y >= y && at.y < y + height,
    ) ?? false;

  let drag: { start: { x: number; y: number }; x: number; hasMoved: boolean } | undefined;
  let isByKey = false;
  element.addEventListener("pointerdown", (event) => {
    drag = { start: pointOf(event), x: pointOf(event).x, hasMoved: false };
  });
  element.addEventListener("pointermove", (event) => {
    const at = pointOf(event);
    if (
      drag &&
      event.buttons !== 0 &&
      canZoomAt(drag.start) &&
      (drag.hasMoved ||= Math.abs(at.x - drag.start.x) > leastDrag)
    ) {
      act("drag", { ...drag.start, amount: at.x - drag.x });
      drag.x = at.x;
    } else if (event.pointerType !== "touch") {
      act("point", at);
    }
  });
  element.addEventListener("pointerup", (event) => {
    if (drag && !drag.hasMoved && event.button === 0)
      act("press", { ...pointOf(event), reach: event.pointerType === "touch" ? fingerReach : 0 });
    drag = undefined;
  });
  element.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") act("leave");
  });
  element.addEventListener(
    "wheel",
    (event) => {
      if (!canZoomAt(pointOf(event)) || event.deltaY === 0) return;
      event.preventDefault();
      act("wheel", { ...pointOf(event), amount: 1.5 ** Math.max(-1, Math.min(1, -event.deltaY / 100)) });
    },
    { passive: false },
  );

  // After a click the arrows still step through the run. Only Tab hands them to the picture.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  element.addEventListener("focus", () => {
    isByKey = true;
    act("point", { byKey: true });
  });
  element.addEventListener("blur", () => {
    isByKey = false;
    act("leave");
  });
  element.addEventListener("keydown", (event) => {
    const arrow = arrows[event.key];
    if (!isByKey || event.altKey || event.metaKey) return;
    if (arrow) act("point", { byKey: true, x: arrow[0], y: arrow[1] });
    else if (event.key === "Enter" || event.key === " ") act("press", { byKey: true });
    else if (event.key === "Escape") element.blur();
    else return;
    event.preventDefault();
  });

  app.offerFrame(name, element, () =>
    name.startsWith("view")
      ? frameIn(element.clientWidth, element.clientHeight, element.closest(".pair") ? leastOfPair : leastFrame)
      : [frameIn(element.clientWidth, Infinity, { width: 340, height: 1 })[0], 0],
  );
  app.watch([name], () => {
    paint(svg, layer, app.state[name]);
  });
  app.watch([`${name}Marks`], () => {
    marks.innerHTML = app.state[`${name}Marks`] ?? "";
  });
  let hasTip = false;
  app.watch(["tip"], () => {
    const { tip } = app.state;
    const isOwn = tip?.picture === name;
    element.classList.toggle("clickable", isOwn && tip.clickable === true);
    if (isOwn && tip.text) {
      const at = new DOMPoint(tip.x, tip.y).matrixTransform(svg.getScreenCTM() ?? undefined);
      showTip(sentence(tip.text), at.x, at.y);
    } else if (hasTip && (isOwn || !tip)) {
      hideTip();
    }
    hasTip = isOwn;
  });
  return element;
}
