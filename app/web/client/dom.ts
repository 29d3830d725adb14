// Builds elements. A string always becomes text, never markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

/** An attribute whose value is a function is the name of an event. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (name.startsWith("aria-") ? value !== undefined : value !== undefined && value !== false)
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

export function button(text: string, click: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", click, ...attributes }, text);
}

const controls = "button, a, input, select, summary, [tabindex]";
const nameOf = (control: Element): string => control.getAttribute("aria-label") ?? control.textContent;

/** Replaces the children, and hides a parent that has none. The keyboard stays on a control of the same name. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...present(children));
  parent.hidden = parent.childNodes.length === 0;
  if (!focused || focused === parent) return;
  const same = [...parent.querySelectorAll<HTMLElement>(controls)].find(
    (control) => nameOf(control) === nameOf(focused),
  );
  if (!same) parent.tabIndex = -1;
  (same ?? parent).focus({ preventScroll: true });
}

/** Scrolls `scroller`, and nothing around it, so that `element` is well inside. */
export function reveal(scroller: HTMLElement, element: Element): void {
  const [outer, inner] = [scroller.getBoundingClientRect(), element.getBoundingClientRect()];
  const margin = Math.min(outer.height / 4, Math.max(outer.height - inner.height, 0) / 2);
  if (inner.top < outer.top + margin || inner.height > outer.height)
    scroller.scrollTop += inner.top - outer.top - margin;
  else if (inner.bottom > outer.bottom - margin) scroller.scrollTop += inner.bottom - outer.bottom + margin;
}

export function runScript(path: string): Promise<unknown> {
  // Other files have their contents' hash in their names.
  const version = /^(parts\/course|assets\/)/.test(path) ? `?${document.documentElement.dataset.version ?? ""}` : "";
  const script = h("script", { src: path + version });
  return new Promise((resolve, reject) => {
    script.addEventListener("load", resolve);
    script.addEventListener("error", reject);
    document.head.append(script);
  }).finally(() => {
    script.remove();
  });
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

export function fileButton(text: string, attributes: Attributes, take: (files: File[]) => void): HTMLElement {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    input.value = "";
  });
  return h(
    "span",
    {},
    button(text, () => {
      input.click();
    }),
    input,
  );
}

/** Whether panels stand side by side, as layout.css has it. */
export const isWide = (): boolean => matchMedia("(min-width: 900px)").matches;
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
