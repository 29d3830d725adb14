// The one tooltip. A screen reader reads it as it changes.
import { h } from "./dom.ts";

export const tip = h("div", { id: "tip", role: "status", class: "closed" });

/** Below the point, or else above the thing of that height that ends there. */
export function showTip(words: (Node | string)[], x: number, y: number, height = 30): void {
  tip.replaceChildren(...words);
  tip.className = "";
  const left = Math.min(x - tip.offsetWidth / 2, document.documentElement.clientWidth - tip.offsetWidth - 8);
  tip.style.left = `${String(Math.max(left, 8))}px`;
  tip.style.top = `${String(y + tip.offsetHeight + 16 < innerHeight ? y + 8 : y - height - tip.offsetHeight - 8)}px`;
}

export function hideTip(): void {
  tip.className = "closed";
}

addEventListener("scroll", hideTip, true);
