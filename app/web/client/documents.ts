// What the playground holds, in the browser's storage and in a link. docs/file-formats.md has the format.
import { isRecord } from "./dom.ts";
import { fromBase64 } from "./parts.ts";
import * as storage from "./storage.ts";

export interface KernelDocument {
  version: 1;
  input: string;
  source: string;
  flags: string;
  files: Record<string, string>;
  isGuess?: boolean;
  at?: { step: number; view: string; block: number; thread: number | null };
}

export const largestDocument = 1 << 20;
const longestLink = 100_000;
const prefix = "warpwalk kernel: ";

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
export const isFileName = (name: string): boolean => /^[^/]+\.[^/.]+$/.test(name);

function parse(text: string | null): KernelDocument | undefined {
  const found = storage.parseVersion1(text);
  if (!found) return undefined;
  const { input, source, flags, files, at } = found;
  const isWhole =
    [input, source, flags].every((part) => typeof part === "string") &&
    isRecord(files) &&
    Object.entries(files).every(([name, contents]) => isFileName(name) && typeof contents === "string") &&
    (at === undefined ||
      (isRecord(at) &&
        [at.step, at.block, at.thread === null ? 0 : at.thread].every(isCount) &&
        typeof at.view === "string"));
  return isWhole ? (found as unknown as KernelDocument) : undefined;
}

export async function toLink(document: KernelDocument): Promise<string> {
  const text = new Blob([JSON.stringify(document)]);
  const bytes = new Uint8Array(
    await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer(),
  );
  const link = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  if (link.length > longestLink || text.size > largestDocument)
    throw new Error("This is too large for a link. Save it as a file, and share that.");
  return link;
}

export async function fromLink(link: string): Promise<KernelDocument> {
  const tooLarge = new Error("This link holds too much to be opened.");
  const damaged = new Error("This link is damaged. It may have been cut short when it was copied: ask for it again.");
  if (link.length > longestLink) throw tooLarge;
  const chunks: BlobPart[] = [];
  try {
    const bytes = fromBase64(link.replaceAll("-", "+").replaceAll("_", "/"));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
    for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      if ((size += next.value.length) > largestDocument) throw tooLarge;
      chunks.push(next.value);
    }
  } catch (error) {
    throw error === tooLarge ? tooLarge : damaged;
  }
  const text = await new Blob(chunks).text();
  const document = parse(text);
  if (document) return document;
  throw /^\{"version":(?!1,)\d/.test(text)
    ? new Error("This link is from a newer warpwalk than this site's.")
    : damaged;
}

/** The latest first. */
export function ownDocuments(): { id: string; document: KernelDocument }[] {
  return storage
    .keysFrom(prefix)
    .sort()
    .reverse()
    .flatMap((key) => {
      const document = parse(storage.read(key));
      return document ? [{ id: key.slice(prefix.length), document }] : [];
    });
}

/** A document's place in storage. It has none until it is edited. */
export class Draft {
  id: string | undefined;
  #seen: string | null;

  constructor(id?: string) {
    this.id = id;
    this.#seen = id === undefined ? null : storage.read(prefix + id);
  }

  /** If another tab has changed it meanwhile, both are kept. */
  save(document: KernelDocument): void {
    if (this.id === undefined || storage.read(prefix + this.id) !== this.#seen) this.id = String(Date.now());
    storage.write(prefix + this.id, (this.#seen = JSON.stringify(document)));
  }

  remove(): void {
    if (this.id !== undefined) storage.write(prefix + this.id, null);
  }
}
