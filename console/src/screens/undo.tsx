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
      <div class="scroll">
        <Loaded from={preview}>
          {({ results }) => (
            <Table
              rows={entries.map((entry, index) => ({ entry, result: results[index] }))}
              columns={{
                Entry: ({ entry }) => [
                  <b>{commandOf(entry)}</b>,
                  <br />,
                  <time>{when(entry.time)}</time>,
                ],
                Effect: ({ result }) => result && <Effect result={result} />,
              }}
            />
          )}
        </Loaded>
      </div>
    </Ask>
  );
}
