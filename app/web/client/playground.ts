// The playground: a kernel of the user's own, its launch, and the files beside it.
import type { App } from "./app.ts";
import { Draft, fromLink, isFileName, type KernelDocument, ownDocuments } from "./documents.ts";
import { button, download, fileButton, fill, h } from "./dom.ts";
import { endingOf, languages, readDropped } from "./dropped_files.ts";
import { EditorPanel, type Note } from "./editor_panel.ts";
import { isAutomatic, launchPanel } from "./launch_panel.ts";
import { sentence } from "./prose.ts";
import { goTo, type Route } from "./routes.ts";
import { share } from "./sharing.ts";
import type { Command } from "./state.ts";

const starter = `// Paste a kernel or a whole program here, or drop a file.
__global__ void reverse(int* x) {
  __shared__ int copy[32];
  int t = threadIdx.x;
  copy[t] = x[t];
  __syncthreads();
  x[t] = copy[blockDim.x - 1 - t];
}
`;

const blank = (): KernelDocument => ({ version: 1, input: "kernel.cu", source: starter, flags: "", files: {} });

export class Playground {
  readonly controls: HTMLElement;
  readonly editing: HTMLElement;
  readonly #app: App;
  readonly #editor: EditorPanel;
  readonly #picker = h("select", { "aria-label": "Open a kernel" });
  #document = blank();
  #draft = new Draft();
  #trace: File | undefined;
  #examples: { input: string; title: string }[] = [];
  #isOpen = false;

  constructor(app: App) {
    this.#app = app;
    this.#editor = new EditorPanel(app, {
      onChange: (source) => {
        this.#change({ source });
      },
      onSubmit: () => {
        this.run();
      },
    });
    this.editing = this.#editingPanel();
    this.controls = this.#controlsPanel();
    for (const type of ["dragover", "drop"] as const) {
      addEventListener(
        type,
        (event) => {
          if (!this.#isOpen || !event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          event.stopPropagation();
          if (type === "drop") this.#report(this.#take([...event.dataTransfer.files]));
        },
        true,
      );
    }
  }

  close(): void {
    this.#isOpen = false;
  }

  async open({ screen, detail }: Route & { detail: string }): Promise<void> {
    this.#isOpen = true;
    const address = location.hash;
    if (screen !== "playground") {
      try {
        const shared =
          screen === "example"
            ? { ...blank(), ...(await this.#app.ask({ type: "document", input: detail })) }
            : await fromLink(detail);
        if (location.hash === address) this.#show(shared, new Draft());
        return;
      } catch (error) {
        this.#app.tell(`${(error as Error).message} Your own kernels are as you left them.`);
      }
    }
    const own =
      detail === "new"
        ? undefined
        : ownDocuments().find(({ id }) => screen !== "playground" || !detail || id === detail);
    this.#show(own?.document ?? blank(), new Draft(own?.id));
    // The compiler is a large download, so it waits until it is asked for.
    if (!own || screen !== "playground") this.#app.send({ do: "cancel" });
  }

  run(isNew = false, then: Command[] = []): void {
    const { input, source, flags, files } = this.#document;
    const app = this.#app;
    const put = (name: string, contents: Blob): void => {
      this.#report(app.ask({ type: "put", name }, contents));
    };
    this.#report(app.ask({ type: "forget" }));
    for (const [name, text] of Object.entries(files)) put(name, new Blob([text]));
    if (isFileName(input)) put(input, this.#trace ?? new Blob([source]));
    app.send({ do: "run", input, source, flags, isNew, then });
    app.interrupt();
  }

  /** For a new engine. */
  restore(): boolean {
    if (this.#isOpen) this.run(true);
    return this.#isOpen;
  }

  #report(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      this.#app.tell((error as Error).message);
    });
  }

  #show(document: KernelDocument, draft: Draft, trace?: File): void {
    const { at, ...rest } = document;
    [this.#document, this.#draft, this.#trace] = [rest, draft, trace];
    this.#editor.open(document.source);
    this.run(
      true,
      at
        ? [
            { do: "seek", step: Math.min(at.step, 2 ** 31) },
            { do: "view", name: at.view },
            { do: "select", block: at.block, thread: at.thread },
          ]
        : [],
    );
    this.#report(this.#listDocuments());
  }

  #change(change: Partial<KernelDocument>): void {
    const { id } = this.#draft;
    Object.assign(this.#document, change);
    this.#draft.save(this.#document);
    if (id === this.#draft.id || document.body.classList.contains("embedded")) return;
    history.replaceState(null, "", `#/playground/${this.#draft.id ?? ""}`);
    this.#report(this.#listDocuments());
  }

  async #listDocuments(): Promise<void> {
    if (this.#examples.length === 0)
      this.#examples = (
        (await this.#app.ask({ type: "examples" })) as { examples: { input: string; title: string }[] }
      ).examples;
    const when = (id: string): string =>
      new Date(Number(id)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    fill(
      this.#picker,
      h("option", { value: "" }, "Open…"),
      h("option", { value: "#/playground/new" }, "A new kernel"),
      h(
        "optgroup",
        { label: "Yours" },
        ...ownDocuments().map(({ id, document }) =>
          h("option", { value: `#/playground/${id}` }, `${document.input}, ${when(id)}`),
        ),
      ),
      h(
        "optgroup",
        { label: "Examples" },
        ...this.#examples.map(({ input, title }) => h("option", { value: `#/example/${input}` }, title)),
      ),
    );
  }

  /** A source or a trace opens beside what was there. Headers and data alone join the open kernel. */
  async #take(files: File[]): Promise<void> {
    this.#app.interrupt();
    const { trace, main, files: others } = await readDropped(this.#app, files);
    if (trace) {
      this.#show({ ...blank(), input: trace.name, source: "" }, new Draft(), trace);
    } else if (main) {
      this.#show({ ...blank(), ...main, files: others }, new Draft());
      this.#change({});
    } else {
      if (this.#trace) throw new Error("A trace takes no other files.");
      this.#change({ files: { ...this.#document.files, ...others } });
      this.run();
    }
  }

  #share(): void {
    const { launch, transport, run0 } = this.#app.state;
    const shared = { ...this.#document };
    // As it ran, since a later warpwalk may suggest another.
    const hasRun = Boolean(run0) && this.#app.state.playground?.ranText === shared.source;
    if (launch && hasRun && isAutomatic(shared.flags))
      Object.assign(shared, { flags: launch.flags, isGuess: launch.isGuess });
    if (transport && run0 && hasRun)
      shared.at = {
        step: transport.step,
        view: run0.view,
        block: run0.selection?.block ?? 0,
        thread: run0.selection?.thread ?? null,
      };
    this.#report(share(shared));
  }

  #editingPanel(): HTMLElement {
    const app = this.#app;
    const offers = h("div");
    const language = h(
      "select",
      {
        "aria-label": "Language",
        change: () => {
          this.#change({ input: this.#document.input.replace(/\w+$/, language.value) });
          this.run();
        },
      },
      ...Object.entries(languages).map(([value, name]) => h("option", { value }, name)),
    );
    const remove = button(
      "Delete",
      () => {
        if (!confirm(`Delete ${this.#document.input} from this browser?`)) return;
        this.#draft.remove();
        goTo("#/playground");
      },
      { class: "quiet own" },
    );
    const element = h(
      "section",
      { class: "card editing", "aria-label": "Source" },
      this.#editor.element,
      offers,
      h(
        "div",
        { class: "buttons actions" },
        button(
          "Run",
          () => {
            this.run();
          },
          { class: "primary", title: "Ctrl+Enter" },
        ),
        language,
        button("Share", () => {
          this.#share();
        }),
        button("Save as a file", () => {
          download(isFileName(this.#document.input) ? this.#document.input : "kernel.cu", this.#document.source);
        }),
        remove,
      ),
    );

    app.watch(["playground", "launch", "canRepair", "stage"], () => {
      element.hidden = !app.state.playground || this.#trace !== undefined;
      language.value = endingOf(this.#document.input);
      language.hidden = language.value === "";
      remove.hidden = this.#draft.id === undefined;
      fill(
        offers,
        app.state.stage === "problems" &&
          language.value === "cu" &&
          /\b__kernel\b|get_global_id/.test(this.#document.source) &&
          h("p", { class: "offer" }, "If this is OpenCL, choose that language below."),
        app.state.canRepair &&
          h(
            "p",
            { class: "offer" },
            "Pasting changed some quotes, dashes or spaces.",
            button("Repair", () => {
              app.send({ do: "repair", text: this.#editor.text });
            }),
          ),
      );
    });
    app.watch(["replacement"], () => {
      const { replacement } = app.state;
      if (!replacement) return;
      if (replacement.from !== this.#editor.text) {
        app.tell("You have edited the source since. Run it again first.");
        return;
      }
      this.#editor.replace(replacement.text);
      this.run();
    });
    app.watch(["playground", "problems", "lines0", "cards0"], () => {
      const { playground, problems, lines0 } = app.state;
      if (!playground) return;
      const isOwnFile = lines0?.file === 0;
      const notes = Object.entries(isOwnFile ? lines0.marks : {}).flatMap(([line, mark]): Note[] =>
        mark?.severity && mark.severity !== "note"
          ? [{ line: Number(line), message: mark.finding ?? "", severity: mark.severity }]
          : [],
      );
      for (const { file, line, message } of problems ?? []) {
        if (!(file in this.#document.files)) notes.push({ line, message, severity: "error" });
      }
      this.#editor.mark(playground.ranText, notes, isOwnFile ? lines0.current : 0);
      element.classList.toggle("mirrors", isOwnFile && playground.ranText === this.#editor.text);
    });
    return element;
  }

  #controlsPanel(): HTMLElement {
    const app = this.#app;
    this.#picker.addEventListener("change", () => {
      if (this.#picker.value) goTo(this.#picker.value);
      this.#picker.value = "";
    });
    const [about, remarks] = [h("div"), h("div", { class: "remarks" })];
    const launching = launchPanel(app, {
      kernel: () => this.#document,
      change: (flags) => {
        this.#change({ flags, isGuess: false });
      },
      run: () => {
        this.run();
      },
    });
    const element = h(
      "div",
      {},
      h(
        "div",
        { class: "buttons own" },
        this.#picker,
        fileButton("Open files", { multiple: true }, (files) => {
          this.#report(this.#take(files));
        }),
      ),
      about,
      launching,
      remarks,
    );

    app.watch(["playground", "launch"], () => {
      const { playground, launch } = app.state;
      element.hidden = !playground;
      if (!playground || !launch) return;
      const kernel = this.#document;
      launching.hidden = this.#trace !== undefined;
      fill(
        about,
        h("h1", { tabindex: -1 }, playground.title || kernel.input),
        playground.text && h("p", {}, ...sentence(playground.text)),
        Object.keys(kernel.files).length > 0 &&
          h("p", { class: "muted" }, `With ${Object.keys(kernel.files).join(", ")}.`),
      );
      fill(remarks, ...playground.remarks.map((remark) => h("p", { class: "muted" }, ...sentence(remark))));
    });
    return element;
  }
}
