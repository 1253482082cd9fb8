import type { PackProblem } from "arbiter-client";
import type { VNode } from "preact";
import type { PackFile } from "../files";
import { useLoad } from "../load";
import { Tag } from "../parts/layout";
import { Problems } from "../parts/problems";
import { Empty, Loaded } from "../parts/states";
import { useSession } from "../session";
import { counted } from "../words";

export function Cases({
  files,
  onPick,
}: {
  files: PackFile[];
  onPick: (problem: PackProblem) => void;
}): VNode {
  const { arbiter } = useSession();
  const tested = useLoad((options) => arbiter.lab.testPack({ pack: { files } }, options), [files], {
    delayMs: 300,
  });
  return (
    <Loaded from={tested}>
      {({ cases }) => {
        if (cases.length === 0)
          return (
            <Empty>
              There are no cases. Add a file whose name ends in .cases. Each template has one to
              copy from.
            </Empty>
          );
        const failed = cases.filter(({ problems }) => problems.length > 0);
        const all = counted(cases.length, "case");
        return (
          <>
            <p class={`banner ${failed.length > 0 ? "bad" : "good"}`}>
              {failed.length > 0 ? `${failed.length} of ${all} failed.` : `${all} passed.`}
            </p>
            <ul class="plain cases">
              {failed.map(({ problems, explanation }) => (
                <li>
                  <Problems problems={problems} onPick={onPick} />
                  {explanation.length > 0 && <pre>{explanation.join("\n")}</pre>}
                </li>
              ))}
              {cases.map(
                ({ name, problems }) =>
                  problems.length === 0 && (
                    <li>
                      <Tag tone="good">passed</Tag> {name}
                    </li>
                  ),
              )}
            </ul>
          </>
        );
      }}
    </Loaded>
  );
}
