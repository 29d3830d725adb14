// The page's addresses. All lie after the #, so any server will do, and a link's contents never reach it.

export type Route =
  | { screen: "map" | "glossary" }
  | { screen: "lesson"; lesson: string; page: number }
  | { screen: "playground" | "example" | "run" | "embed"; detail: string };

export const pageAddress = ({ lesson, page }: { lesson: string; page: number }): string =>
  `#/lesson/${encodeURIComponent(lesson)}/${String(page)}`;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentRoute(): Route {
  const [, screen, detail = "", page = "1"] = location.hash.split("/");
  if (screen === "lesson") return { screen, lesson: decoded(detail), page: /^\d{1,6}$/.test(page) ? Number(page) : 0 };
  if (screen === "playground" || screen === "example" || screen === "run" || screen === "embed")
    return { screen, detail: decoded(detail) };
  return { screen: screen === "glossary" ? screen : "map" };
}

/** Also if the address is the same, and what it shows is not. */
export function goTo(hash: string): void {
  if (location.hash === hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}
