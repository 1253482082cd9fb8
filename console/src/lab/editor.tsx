import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { PackProblem } from "arbiter-client";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "12.5px", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--quiet)", border: "none" },
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--text)" },
  ".cm-button": { background: "var(--sunken)" },
  ".cm-textfield": { background: "var(--surface)" },
  // CodeMirror's own marks are data: images, which the content security policy forbids.
  ".cm-lintRange-error, .cm-lint-marker-error": { "--tone": "var(--bad)" },
  ".cm-lintRange-warning, .cm-lint-marker-warning": { "--tone": "var(--warn)" },
  ".cm-lintRange": { background: "none", textDecoration: "underline wavy var(--tone)" },
  ".cm-lint-marker": {
    content: "normal",
    background: "var(--tone)",
    borderRadius: "50%",
    scale: "0.7",
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: [tags.keyword, tags.atom], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
]);

function languageOf(name: string) {
  if (/\.lua$/i.test(name)) return StreamLanguage.define(lua);
  return /\.(ya?ml|json|cases)$/i.test(name) ? StreamLanguage.define(yaml) : [];
}

const lineAt = (text: Text, line: number) => text.line(Math.min(Math.max(line, 1), text.lines));

function diagnosticOf(problem: PackProblem, text: Text): Diagnostic {
  const { from, to } = lineAt(text, problem.line);
  const message = [problem.path, problem.message].filter(Boolean).join(": ");
  const severity = problem.warning ? "warning" : "error";
  return { from: Math.min(from + Math.max(problem.column - 1, 0), to), to, severity, message };
}

export interface EditorProps {
  name: string;
  /** Only the first counts. For another, give the editor another key. */
  text: string;
  problems: PackProblem[] | undefined;
  /** The cursor goes to each new one. */
  pointAt: PackProblem | undefined;
  onEdit: (text: string) => void;
}

export function Editor({ name, text, problems, pointAt, onEdit }: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const report = useRef(onEdit);
  report.current = onEdit;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror needs no <style>, which the content security policy forbids.
    const root = host.current?.attachShadow({ mode: "open" });
    const extensions = [
      [lineNumbers(), lintGutter(), history(), bracketMatching(), languageOf(name)],
      [theme, syntaxHighlighting(colours), EditorView.lineWrapping],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) report.current(state.doc.toString());
      }),
    ];
    view.current = new EditorView({
      root,
      parent: root,
      state: EditorState.create({ doc: text, extensions }),
    });
    return () => view.current?.destroy();
  }, []);

  useEffect(() => {
    if (!view.current) return;
    const { state } = view.current;
    const own = (problems ?? []).filter(({ file }) => file === name);
    view.current.dispatch(
      setDiagnostics(
        state,
        own.map((problem) => diagnosticOf(problem, state.doc)),
      ),
    );
  }, [problems]);

  useEffect(() => {
    if (!view.current || pointAt?.file !== name) return;
    const anchor = diagnosticOf(pointAt, view.current.state.doc).from;
    view.current.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.current.focus();
  }, [pointAt]);

  return <div class="editor" ref={host} />;
}
