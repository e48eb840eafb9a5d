// The scenario's text. It completes names, explains the one at the cursor, and shows an error at its place.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { html } from "../src/output/report/page/dom.js";
import { completing, entryAtCursor } from "./completion.js";
import { wellFormed } from "./edits.js";
import { helpLine } from "./reference.js";

export class Editor {
  #view = new EditorView();
  #extensions;
  #help = html("p", { class: "help-line muted" });
  element = html("div", { class: "editor" }, [this.#view.dom, this.#help]);

  /**
   * @param {import("./vocabulary.js").Entry[]} entries
   * @param {{ edit: (text: string) => void, run: () => void }} listeners
   */
  constructor(entries, { edit, run }) {
    const runNow = () => {
      run();
      return true;
    };
    const follow = (/** @type {import("@codemirror/view").ViewUpdate} */ { docChanged, state }) => {
      const entry = this.#view.hasFocus && entryAtCursor(entries, state);
      this.#help.replaceChildren(...(entry ? helpLine(entry) : []));
      if (docChanged) edit(state.doc.toString());
    };
    this.#extensions = [
      lineNumbers(),
      history(),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([{ key: "Mod-Enter", run: runNow }, ...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [completing(entries)], icons: false }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Scenario text" }),
      EditorView.updateListener.of(follow),
    ];
    this.#start("");
  }

  /** @param {string} text */
  #start(text) {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  /**
   * Another text starts with no history, so that Undo cannot put one draft in the place of another.
   * @param {string} text
   */
  show(text) {
    if (wellFormed(this.#view.state.doc.toString()) !== text) this.#start(text);
  }

  /** @param {import("./engine.js").Failure | undefined} failure */
  mark(failure) {
    const { state } = this.#view;
    if (failure?.field !== "text" || !failure.place) {
      this.#view.dispatch(setDiagnostics(state, []));
      return;
    }
    const from = Math.min(failure.place.offset, state.doc.length);
    const to = Math.min(from + (failure.words?.length ?? 0), state.doc.length);
    this.#view.dispatch(setDiagnostics(state, [{ from, to, severity: "error", message: failure.message }]));
  }
}
