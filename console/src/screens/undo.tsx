import { type JournalEntry, type Shortfall, UndoOutcome, type UndoResult } from "arbiter-client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../load";
import { Ask, Reason } from "../parts/dialog";
import { changeInWords, commandOf, xpInWords } from "../parts/entries";
import { Checkbox } from "../parts/fields";
import { Table, Tag } from "../parts/layout";
import { Loaded } from "../parts/states";
import { useSession } from "../session";
import { counted, stack, when, xp } from "../words";

const undone = (results: UndoResult[]): number =>
  results.filter(({ outcome }) => outcome === UndoOutcome.UNDONE).length;

function shortfallInWords(lack: Shortfall): string {
  const what = lack.stack ? stack(lack.stack) : `${xp(lack.milliXp)} ${lack.skill} XP`;
  return `${lack.profileId} no longer has ${what}${lack.copied ? ", so a copy is made" : ""}`;
}

function Effect({ result }: { result: UndoResult }): VNode {
  if (result.outcome !== UndoOutcome.UNDONE) return <Tag tone="warn">{result.message}</Tag>;
  const lines = [
    ...result.revivedProfileIds.map((id) => `${id} lives again`),
    ...result.itemChanges.map((change) => `${change.profileId}: ${changeInWords(change)}`),
    ...result.xp.map((change) => `${change.profileId}: ${xpInWords(change)}`),
  ];
  return (
    <ul class="plain">
      {result.unrecovered.map((lack) => (
        <li>
          <Tag tone="bad">{shortfallInWords(lack)}</Tag>
        </li>
      ))}
      {lines.map((line) => (
        <li>{line}</li>
      ))}
      {lines.length === 0 && (
        <li>{result.abridged ? "Too much to list here." : "Nothing changes."}</li>
      )}
    </ul>
  );
}

/** What needs a look comes first. */
function rankOf({ outcome, unrecovered }: UndoResult): number {
  if (outcome === UndoOutcome.UNDONE) return unrecovered.length > 0 ? 0 : 2;
  return outcome === UndoOutcome.REFUSED ? 1 : 3;
}

function Summary({ results }: { results: UndoResult[] }): VNode {
  const counts = [
    [2, "will be undone in full"],
    [0, "gave something that is gone, and the choice of copies cannot be made again"],
    [1, "cannot be undone"],
    [3, "undone before"],
  ] as const;
  const lines = counts.flatMap(([rank, text]) => {
    const count = results.filter((result) => rankOf(result) === rank).length;
    return count > 0 ? `${counted(count, "entry", "entries")} ${text}.` : [];
  });
  return (
    <p class={`banner ${results.some((result) => rankOf(result) < 2) ? "warn" : "good"}`}>
      {lines.join("\n")}
    </p>
  );
}

/** Shows what an undo would do, and then does it. */
export function Undo(props: {
  entries: JournalEntry[];
  onDone: () => void;
  onClose: () => void;
}): VNode {
  const { arbiter, done } = useSession();
  const { entries } = props;
  const requestIds = entries.map(({ requestId }) => requestId);
  const [allowCopies, setAllowCopies] = useState(false);
  const preview = useLoad(
    (options) =>
      arbiter.support.undoEntries(
        { requestIds, allowCopies, dryRun: true, reason: "a preview" },
        options,
      ),
    [allowCopies],
  );
  const count = undone(preview.value?.results ?? []);
  return (
    <Ask
      wide
      grave
      title="What an undo would do"
      verb={`Undo ${counted(count, "entry", "entries")}`}
      disabled={preview.busy || count === 0}
      onClose={props.onClose}
      act={async (field, requestId) => {
        const { results } = await arbiter.support.undoEntries({
          requestId,
          requestIds,
          allowCopies,
          reason: field("reason"),
        });
        const lacking = results.filter(({ unrecovered }) =>
          unrecovered.some(({ copied }) => !copied),
        ).length;
        props.onDone();
        done(
          `Undid ${undone(results)} of ${results.length}.${lacking > 0 ? ` In ${lacking}, not all could be taken back.` : ""}`,
        );
      }}
    >
      <Reason />
      <Checkbox
        label="Make copies of items that cannot be taken back"
        checked={allowCopies}
        onChange={(event) => setAllowCopies(event.currentTarget.checked)}
      />
      {preview.value && <Summary results={preview.value.results} />}
      <div class="scroll" tabIndex={0}>
        <Loaded from={preview}>
          {({ results }) => (
            <Table
              rows={results
                .map((result, index) => ({ result, entry: entries[index] }))
                .sort((a, b) => rankOf(a.result) - rankOf(b.result))}
              columns={{
                Entry: ({ entry }) =>
                  entry && [<b>{commandOf(entry)}</b>, <br />, <time>{when(entry.time)}</time>],
                Effect: ({ result }) => <Effect result={result} />,
              }}
            />
          )}
        </Loaded>
      </div>
    </Ask>
  );
}
