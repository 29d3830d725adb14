// Source code as lines of coloured text.
import { counted, h } from "./dom.ts";
import type { LineMark, Listing } from "./state.ts";

// As the engine's TokenClass.
const tokenClasses = ["", "keyword", "cuda", "literal", "comment"];

export function linesOf({ lines }: Listing): HTMLElement[] {
  return lines.map((spans, k) =>
    h(
      "div",
      { class: "line", "data-line": k + 1 },
      h(
        "code",
        {},
        ...spans.map(([kind, text]) => (kind === 0 ? text : h("span", { class: tokenClasses[kind] }, text))),
      ),
    ),
  );
}

export function listingOf(listing: Listing): HTMLElement {
  return h("div", { class: "lines", tabindex: 0, role: "group", "aria-label": listing.name }, ...linesOf(listing));
}

/** A dot for each thread that runs the line and a square for each that waits there, with a count if they are many. */
export function threadDots({ threads = 0, dots = [] }: LineMark): HTMLElement {
  const isMany = threads > dots.length;
  return h(
    "span",
    { class: "threads", role: "img", "aria-label": counted(threads, "thread") },
    ...dots
      .slice(0, isMany ? 3 : undefined)
      .map(({ colour, waits }) => h("i", { class: waits ? "waits" : undefined, style: `color: ${colour}` })),
    isMany && `×${threads.toLocaleString("en")}`,
  );
}
