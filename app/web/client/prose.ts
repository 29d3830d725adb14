// A lesson's words and our own sentences, as text.
import { h } from "./dom.ts";
import type { Prose, Span } from "./state.ts";
import { hideTip, showTip } from "./tip.ts";

/** Backticks mark code. */
export function sentence(text: string): (Node | string)[] {
  const parts = text.split("`");
  return parts.length % 2 === 0 ? [text] : parts.map((part, k) => (k % 2 === 1 ? h("code", {}, part) : part));
}

function spanOf({ text, code, bold, figure, meaning }: Span): Node | string {
  let node: Node | string = text;
  if (figure) node = h("span", { class: "figure" }, node);
  if (bold) node = h("b", {}, node);
  if (code) node = h("code", {}, node);
  if (!meaning) return node;
  const explain = (): void => {
    const box = term.getBoundingClientRect();
    showTip(sentence(meaning.replaceAll("**", "")), box.left + box.width / 2, box.bottom, box.height);
  };
  const term = h(
    "span",
    {
      class: "term",
      tabindex: 0,
      "aria-describedby": "tip",
      pointerenter: explain,
      focus: explain,
      pointerleave: hideTip,
      blur: hideTip,
    },
    node,
  );
  return term;
}

export function inline(prose: Prose): (Node | string)[] {
  return prose.flatMap(({ spans }, k) => [...(k > 0 ? [h("br")] : []), ...spans.map(spanOf)]);
}

export function paragraphs(prose: Prose): HTMLElement {
  const all = h("div", { class: "prose" });
  for (const { bullet, spans } of prose) {
    if (bullet && all.lastElementChild?.tagName !== "UL") all.append(h("ul"));
    (bullet ? all.lastElementChild : all)?.append(h(bullet ? "li" : "p", {}, ...spans.map(spanOf)));
  }
  return all;
}
