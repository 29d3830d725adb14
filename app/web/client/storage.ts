// What the browser keeps. docs/file-formats.md has the keys. What it cannot keep lasts as long as the page.
import { isRecord } from "./dom.ts";

const title = document.documentElement.dataset.course ?? "";
export const progressKey = `warpwalk progress: ${title}`;
export const unsentKey = `warpwalk unsent answer: ${title}`;
const settingsKey = `warpwalk: ${title}`;

const unsaved = new Map<string, string | null>();

export const hasUnsaved = (): boolean => [...unsaved.values()].some((text) => text !== null);

export function read(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function write(key: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
}

export function keysFrom(prefix: string): string[] {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // Storage is switched off.
  }
  return [...keys].filter((key) => key.startsWith(prefix) && read(key) !== null);
}

export function setAside(key: string, text: string): void {
  write(`${key}, set aside ${String(Date.now())}`, text);
}

/** None if it is damaged, or of another version. */
export function parseVersion1(text: string | null): Record<string, unknown> | undefined {
  try {
    const found: unknown = JSON.parse(text ?? "");
    return isRecord(found) && found.version === 1 ? found : undefined;
  } catch {
    return undefined;
  }
}

/** `done` has the pages that were ticked off while the site was recordings. */
export interface Settings {
  version: 1;
  done: unknown[];
  theme?: "light" | "dark";
  isCoreOnly?: boolean;
}

function storedSettings(): Settings | undefined {
  const found = parseVersion1(read(settingsKey));
  return found && Array.isArray(found.done) ? (found as unknown as Settings) : undefined;
}

export const settings = (): Settings => storedSettings() ?? { version: 1, done: [] };

export function changeSettings(change: Partial<Settings>): void {
  const old = read(settingsKey);
  if (old !== null && !storedSettings()) setAside(settingsKey, old);
  write(settingsKey, JSON.stringify({ ...settings(), ...change }));
}
