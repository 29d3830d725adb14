// CodeMirror. It is a script of its own, which loads only for an exercise or the playground.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { EditorMaker } from "./editor_panel.ts";

const colours = tagHighlighter([
  { tag: [tags.keyword, tags.standard(tags.typeName), tags.processingInstruction], class: "keyword" },
  { tag: tags.literal, class: "literal" },
  { tag: tags.comment, class: "comment" },
]);

const cudaWord = new MatchDecorator({
  regexp: /\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w*)\b/g,
  decoration: Decoration.mark({ class: "cuda" }),
});
const cudaWords = ViewPlugin.define(
  (view) => ({
    marks: cudaWord.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = cudaWord.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

const setLine = StateEffect.define<number>();
const currentLine = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const number = change.effects.find((effect) => effect.is(setLine))?.value;
    if (number === undefined) return change.docChanged ? Decoration.none : marks;
    const { doc } = change.state;
    return number < 1 || number > doc.lines
      ? Decoration.none
      : Decoration.set(Decoration.line({ class: "current" }).range(doc.line(number).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const makeEditor: EditorMaker = (parent, { onChange, onSubmit }) => {
  const stateOf = (doc: string): EditorState =>
    EditorState.create({
      doc,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        indentOnInput(),
        bracketMatching(),
        search(),
        cpp(),
        syntaxHighlighting(colours),
        cudaWords,
        currentLine,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Source code. Press Escape and then Tab to leave it." }),
        keymap.of([
          { key: "Mod-Enter", run: () => (onSubmit(), true) },
          { key: "Ctrl-Enter", run: () => (onSubmit(), true) },
          indentWithTab,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
        ]),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) onChange(update.state.doc.toString());
        }),
      ],
    });
  const view = new EditorView({ parent, state: stateOf("") });
  return {
    open(text) {
      view.setState(stateOf(text));
    },
    replace(text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
    note(notes) {
      const { doc } = view.state;
      view.dispatch(
        setDiagnostics(
          view.state,
          notes
            .filter(({ line }) => line >= 1 && line <= doc.lines)
            .map(({ line, message, severity }) => {
              const { from, to, text } = doc.line(line);
              return { from: to - text.trimStart().length || from, to, message, severity };
            }),
        ),
      );
    },
    showLine(number) {
      view.dispatch({ effects: setLine.of(number) });
      if (number < 1 || number > view.state.doc.lines) return;
      // Not scrollIntoView, which would move the whole page too.
      const { top, bottom } = view.lineBlockAt(view.state.doc.line(number).from);
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (top < scrollTop || bottom + 8 > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
    },
  };
};

globalThis.warpwalkEditor = makeEditor;
