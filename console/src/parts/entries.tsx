// Journal entries: a line for each, which opens to its explanation.

import { isMessage } from "@bufbuild/protobuf";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import * as api from "arbiter-client";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../load";
import { useSession } from "../session";
import { cause, container, shortDigest, stack, when, words, xp } from "../words";
import { Facts, PlayerLink, Tag } from "./layout";
import { Loaded } from "./states";

const mostShown = 4;

export function commandOf(entry: api.JournalEntry): string {
  return /(\w+)Request$/.exec(entry.request?.typeUrl ?? "")?.[1] ?? "Erased";
}

export function strikeInWords({ outcome, damage }: api.Strike): string {
  return outcome === api.Outcome.MISS
    ? "miss"
    : `${words(api.Outcome[outcome])} for ${damage ?? 0}`;
}

export function changeInWords(change: api.ItemChange): string {
  const what = change.stack ? stack(change.stack) : "";
  const { from, to, otherProfileId: other } = change;
  if (from && to) return `${what}: ${container(from)} → ${container(to)}`;
  return to ? `+${what}${other && ` from ${other}`}` : `−${what}${other && ` to ${other}`}`;
}

export function xpInWords({ milliXp, skill }: api.XpChange): string {
  return `${milliXp > 0 ? "+" : "−"}${xp(milliXp > 0 ? milliXp : -milliXp)} ${skill || "unbanked"} XP`;
}

/** With a `trail`, only the changes to that item or instance are told, with whose they were. */
function Gist({ entry, trail }: { entry: api.JournalEntry; trail?: string }): VNode {
  if (entry.result.case === "refusal") {
    return <Tag tone="warn">{words(api.ArbiterError.fromStatus(entry.result.value).reason)}</Tag>;
  }
  const { deaths = [], itemChanges = [], xp = [] } = entry.consequences ?? {};
  const request = entry.request && anyUnpack(entry.request, api.registry);
  const reply = entry.result.value && anyUnpack(entry.result.value, api.registry);
  const told = trail
    ? itemChanges
        .filter(({ stack }) => stack?.itemId === trail || stack?.instanceId === trail)
        .map((change) => `${change.profileId}: ${changeInWords(change)} (${cause(change.cause)})`)
    : [
        ...(isMessage(request, api.UseAbilityRequestSchema) ? [request.abilityId] : []),
        ...(isMessage(reply, api.ResolveAttackResponseSchema)
          ? reply.strikes.map(strikeInWords)
          : []),
        ...(itemChanges.length > mostShown
          ? [`${itemChanges.length} changes to items`]
          : itemChanges.map(changeInWords)),
        ...xp.map(xpInWords),
      ];
  return (
    <>
      {deaths
        .slice(0, mostShown)
        .map(({ profileId }) =>
          profileId ? <Tag tone="bad">{profileId} died</Tag> : <Tag>kill</Tag>,
        )}
      {entry.byStaff && <Tag>staff</Tag>}
      {told.slice(0, mostShown).join(", ")}
      {told.length > mostShown && `, and ${told.length - mostShown} more`}
    </>
  );
}

const playersOf = (entry: api.JournalEntry): string[] =>
  entry.rows.filter(({ kind }) => kind === "Profile").map(({ id }) => id);

function Explanation({ entry }: { entry: api.JournalEntry }): VNode {
  const { arbiter } = useSession();
  const { requestId } = entry;
  const replay = useLoad(
    (options) => arbiter.journal.replayEntry({ requestId }, options),
    [requestId],
  );
  return (
    <div class="explanation">
      <Loaded from={replay}>
        {({ explanation, differences }) => (
          <>
            <pre>{explanation.join("\n")}</pre>
            {differences.length > 0 && <pre class="banner bad">{differences.join("\n")}</pre>}
          </>
        )}
      </Loaded>
      <Facts
        of={{
          Players: playersOf(entry).map((id) => [<PlayerLink id={id} />, " "]),
          "Request id": <code>{requestId}</code>,
          Pack: <code>{shortDigest(entry.packDigest)}</code>,
        }}
      />
    </div>
  );
}

function Entry(props: {
  undone?: boolean;
  entry: api.JournalEntry;
  trail?: string;
  before: ComponentChildren;
}): VNode {
  const { entry } = props;
  const [open, setOpen] = useState(false);
  return (
    <li>
      {props.before}
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <time>{when(entry.time)}</time>
          <b>{commandOf(entry)}</b>
          <bdi>{playersOf(entry).slice(0, mostShown).join(", ")}</bdi>
          <span>
            {props.undone && <Tag tone="good">undone</Tag>}
            <Gist entry={entry} trail={props.trail} />
          </span>
        </summary>
        {open && <Explanation entry={entry} />}
      </details>
    </li>
  );
}

export function Entries(props: {
  entries: api.JournalEntry[];
  trail?: string;
  undone?: Set<string>;
  /** What stands before an entry's line. */
  before?: (entry: api.JournalEntry) => ComponentChildren;
}): VNode {
  return (
    <ol class="entries">
      {props.entries.map((entry) => (
        <Entry
          key={entry.requestId}
          undone={props.undone?.has(entry.requestId)}
          entry={entry}
          trail={props.trail}
          before={props.before?.(entry)}
        />
      ))}
    </ol>
  );
}
