// A site's data and WebAssembly. Each piece is a script that calls warpwalkPart, since file:// allows no fetch.

/** The pieces of the engine and of clang. A pack has one piece, of its own name. */
declare const PIECES: Record<string, string[] | undefined>;

declare global {
  var warpwalkPart: (piece: string, base64: string) => void;
  var warpwalkPieces: Map<string, Blob> | undefined;
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; ++k) bytes[k] = text.charCodeAt(k);
  return bytes;
}

// A page may hold both the site's script and its module.
const arrived = (globalThis.warpwalkPieces ??= new Map<string, Blob>());
globalThis.warpwalkPart = (piece, base64) => {
  arrived.set(piece, new Blob([fromBase64(base64)]));
};

export class LoadError extends Error {}

/** Tells of "progress", with a part and the share of it that has come, and of a part that is "loaded". */
export class Parts extends EventTarget {
  readonly #runScript: (path: string) => Promise<unknown>;
  readonly #loads = new Map<string, Promise<Blob>>();

  constructor(runScript: (path: string) => Promise<unknown>) {
    super();
    this.#runScript = runScript;
  }

  /** It is kept, for the engine that follows a stopped one. */
  load(part: string): Promise<Blob> {
    const load = this.#loads.get(part) ?? this.#fetch(part);
    this.#loads.set(part, load);
    return load;
  }

  #tell(part: string, share: number): void {
    this.dispatchEvent(new CustomEvent("progress", { detail: { part, share } }));
  }

  async #fetch(part: string): Promise<Blob> {
    const pieces = PIECES[part] ?? [part];
    let count = 0;
    this.#tell(part, 0);
    try {
      const whole = new Blob(
        await Promise.all(
          pieces.map(async (piece) => {
            await this.#runScript(`parts/${piece}.js`).catch(() => undefined);
            const bytes = arrived.get(piece);
            arrived.delete(piece);
            if (!bytes)
              throw new LoadError(
                `${part === "clang" ? "The compiler" : "A part of this site"} could not be loaded (parts/${piece}.js). Check the connection. If the site has been updated meanwhile, reload the page.`,
              );
            if (this.#loads.has(part)) this.#tell(part, ++count / pieces.length);
            return bytes;
          }),
        ),
      );
      this.dispatchEvent(new CustomEvent("loaded", { detail: part }));
      return whole;
    } catch (error) {
      this.#loads.delete(part);
      this.#tell(part, 1);
      throw error;
    }
  }
}
