import type { PackProblem } from "arbiter-client";
import type { VNode } from "preact";
import { type PackFile, textOf } from "../files";
import { counted } from "../words";
import { Tag } from "./layout";

const mostShown = 50;

/** With `files`, each problem has its line under it. With `onPick`, its place is a button. */
export function Problems(props: {
  problems: PackProblem[];
  files?: PackFile[];
  onPick?: (problem: PackProblem) => void;
}): VNode {
  const { problems, files, onPick } = props;
  const lines = new Map<string, string[] | undefined>();
  const lineOf = ({ file: name, line }: PackProblem) => {
    const file = files?.find((each) => each.name === name);
    if (file && !lines.has(name)) lines.set(name, textOf(file)?.split(/\r\n?|\n/));
    return lines.get(name)?.[line - 1]?.slice(0, 300);
  };
  return (
    <ul class="problems">
      {problems.slice(0, mostShown).map((problem) => {
        const place = [problem.file, problem.line].filter(Boolean).join(":");
        const line = lineOf(problem);
        return (
          <li>
            <Tag tone={problem.warning ? "warn" : "bad"}>
              {problem.warning ? "warning" : "error"}
            </Tag>
            {place && onPick ? (
              <button type="button" class="link" onClick={() => onPick(problem)}>
                {place}
              </button>
            ) : (
              <code>{place}</code>
            )}{" "}
            {[problem.path, problem.message].filter(Boolean).join(": ")}
            {line && <pre>{line}</pre>}
          </li>
        );
      })}
      {problems.length > mostShown && (
        <li>And {counted(problems.length - mostShown, "more problem")}.</li>
      )}
    </ul>
  );
}
