// The editor that exercises and the playground share. It takes text before CodeMirror has loaded.
import type { App } from "./app.ts";
import { h, runScript } from "./dom.ts";

export interface Note {
  line: number;
  message: string;
  severity: "error" | "warning";
}

interface Editor {
  open(text: string): void;
  replace(text: string): void;
  note(notes: Note[]): void;
  showLine(line: number): void;
}

interface Listeners {
  onChange: (text: string) => void;
  onSubmit: () => void;
}
export type EditorMaker = (parent: HTMLElement, listeners: Listeners) => Editor;

declare global {
  var warpwalkEditor: EditorMaker | undefined;
}

export class EditorPanel {
  readonly element = h("div", { class: "editor" });
  text = "";
  readonly #app: App;
  readonly #listeners: Listeners;
  #editor: Editor | undefined;
  #isLoading = false;
  #shown: { notes: Note[]; line: number } = { notes: [], line: 0 };

  constructor(app: App, listeners: Listeners) {
    this.#app = app;
    this.#listeners = listeners;
  }

  /** With no history, and without a word to the listeners. */
  open(text: string): void {
    this.text = text;
    this.#shown = { notes: [], line: 0 };
    this.#editor?.open(text);
    if (!this.#editor && !this.#isLoading) void this.#load();
  }

  /** As an edit, which can be undone. */
  replace(text: string): void {
    if (!this.#editor) this.text = text;
    if (text !== this.text) this.#editor?.replace(text);
  }

  /** Both are about `text`, and are left alone once that has been edited. */
  mark(text: string, notes: Note[], line: number): void {
    if (text !== this.text) return;
    if (JSON.stringify(notes) !== JSON.stringify(this.#shown.notes)) this.#editor?.note(notes);
    this.#editor?.showLine(line);
    this.#shown = { notes, line };
  }

  async #load(): Promise<void> {
    this.#isLoading = true;
    if (!globalThis.warpwalkEditor)
      await runScript("assets/editor.js").catch(() => {
        this.#app.tell("The editor could not be loaded. Check the connection, and reload the page.");
      });
    this.#isLoading = false;
    this.#editor = globalThis.warpwalkEditor?.(this.element, {
      onSubmit: this.#listeners.onSubmit,
      onChange: (text) => {
        this.#listeners.onChange((this.text = text));
      },
    });
    this.#editor?.open(this.text);
    this.#editor?.note(this.#shown.notes);
    this.#editor?.showLine(this.#shown.line);
  }
}
