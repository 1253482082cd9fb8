import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { BatchCommandSchema, Cause, EntryKind, type JournalEntry } from "arbiter-client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePages } from "../load";
import { Opener } from "../parts/dialog";
import { commandOf, Entries } from "../parts/entries";
import { Checkbox, Input, Select, submitted } from "../parts/fields";
import { Heading, Panel } from "../parts/layout";
import { Listed } from "../parts/states";
import { go, href, type Params } from "../route";
import { useSession } from "../session";
import type { ScreenProps } from "../shell";
import { choicesOf, counted, when } from "../words";
import { Undo } from "./undo";

const kinds = choicesOf(EntryKind);
const causes = choicesOf(Cause);
const commands = BatchCommandSchema.fields.map(
  ({ message }) => message?.name.replace(/Request$/, "") ?? "",
);
const mostInOneUndo = 1000;

// An address has its times in UTC, so that it means the same to all. The form has the user's own.
const timeIn = (param = "") => (Date.parse(param) ? timestampFromMs(Date.parse(param)) : undefined);
const toParam = (local: string): string => local && new Date(local).toISOString();
function toLocal(param = ""): string {
  const time = new Date(param);
  return time.getTime()
    ? new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 19)
    : "";
}

// A filter that was dropped in silence would offer the wrong entries for an undo.
function checkFilters({ kind, cause, from, to }: Params): void {
  const unread = [
    kind && !kinds.has(kind) && kind,
    cause && !causes.has(cause) && cause,
    ...[from, to].map((time) => !timeIn(time) && time),
  ].find(Boolean);
  if (unread) throw new Error(`The address has "${unread}", which is no filter. Search again.`);
}

function Filters({ params }: { params: Params }): VNode {
  const any: [string, string] = ["", "any"];
  const named = (name: string) => ({ name, defaultValue: params[name] });
  return (
    <form
      class="panel filters"
      onSubmit={(event) => {
        const field = submitted(event);
        const names = ["kind", "cause", "command", "player", "item", "instance", "key"];
        const typed = Object.fromEntries(names.map((name) => [name, field(name)]));
        go({
          screen: "journal",
          params: { ...typed, from: toParam(field("from")), to: toParam(field("to")) },
        });
      }}
    >
      <Input
        label="From"
        name="from"
        type="datetime-local"
        step={1}
        defaultValue={toLocal(params.from)}
      />
      <Input
        label="Before"
        name="to"
        type="datetime-local"
        step={1}
        defaultValue={toLocal(params.to)}
      />
      <Select label="Kind" {...named("kind")} choices={[any, ...kinds.keys()]} />
      <Select label="Cause" {...named("cause")} choices={[any, ...causes.keys()]} />
      <Input label="Command" {...named("command")} suggestions={commands.map((each) => [each])} />
      <Input label="Player" {...named("player")} />
      <Input label="Item" {...named("item")} />
      <Input label="Instance" {...named("instance")} />
      <Input label="Key's id" {...named("key")} />
      <div class="actions">
        <a href={href({ screen: "journal" })}>Clear</a>
        <button class="primary">Search</button>
      </div>
    </form>
  );
}

function Results({ params }: { params: Params }): VNode {
  const { arbiter, may } = useSession();
  const [chosen, setChosen] = useState<string[]>([]);
  const [undone] = useState(() => new Set<string>());
  const found = usePages(
    async (pageToken, options) => {
      checkFilters(params);
      const filters = {
        startTime: timeIn(params.from),
        endTime: timeIn(params.to),
        kind: kinds.get(params.kind ?? ""),
        cause: causes.get(params.cause ?? ""),
        command: params.command?.trim(),
        profileId: params.player,
        itemId: params.item?.trim(),
        instanceId: params.instance,
        caller: params.key?.trim(),
      };
      const page = await arbiter.support.searchEntries(
        { ...filters, pageToken, pageSize: 100 },
        options,
      );
      for (const id of page.undoneRequestIds) undone.add(id);
      return { ...page, items: page.entries };
    },
    [],
    { step: 100 },
  );

  const shown = (found.value?.items ?? [])
    .filter(({ requestId }) => !undone.has(requestId))
    .slice(0, mostInOneUndo)
    .map(({ requestId }) => requestId);
  const mayUndo = may("UndoEntries") && shown.length > 0;
  const checkbox = (entry: JournalEntry) => (
    <input
      type="checkbox"
      aria-label={`Choose ${commandOf(entry)} of ${when(entry.time)}`}
      disabled={undone.has(entry.requestId)}
      checked={chosen.includes(entry.requestId)}
      onChange={({ currentTarget: { checked } }) =>
        setChosen(
          checked ? [...chosen, entry.requestId] : chosen.filter((id) => id !== entry.requestId),
        )
      }
    />
  );
  const trail = params.instance ?? params.item;
  const actions = mayUndo && (
    <>
      <Checkbox
        label={`Choose ${found.more ? "these" : "all"} ${shown.length}`}
        checked={chosen.length === shown.length}
        onChange={({ currentTarget: { checked } }) => setChosen(checked ? shown : [])}
      />
      <Opener
        label={`Undo ${counted(chosen.length, "entry", "entries")}…`}
        disabled={chosen.length === 0}
      >
        {(close) => (
          <Undo
            entries={(found.value?.items ?? []).filter(({ requestId }) =>
              chosen.includes(requestId),
            )}
            onDone={() => setChosen([])}
            onClose={close}
          />
        )}
      </Opener>
    </>
  );
  return (
    <Panel
      title={
        trail ? `The trail of ${trail}${params.player ? ` with ${params.player}` : ""}` : "Entries"
      }
      actions={actions}
    >
      <Listed from={found} empty="No entry passes these filters. Widen the times, or clear one.">
        {(entries) => (
          <Entries
            undone={undone}
            entries={entries}
            trail={trail}
            before={mayUndo ? checkbox : undefined}
          />
        )}
      </Listed>
    </Panel>
  );
}

export function Journal({ route: { params } }: ScreenProps): VNode {
  const key = JSON.stringify(params);
  return (
    <>
      <Heading title="Journal">
        Every stored call, the newest first. Times are in your own time zone.
      </Heading>
      <Filters key={key} params={params} />
      <Results key={`of ${key}`} params={params} />
    </>
  );
}
