// What staff may do to a player. Each is shown only to a key that may.

import { create, mergeFromBinary, toBinary, toJsonString } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import * as api from "arbiter-client";
import type { VNode } from "preact";
import { useActivePack } from "../active_pack";
import { download } from "../files";
import { AskButton, Reason } from "../parts/dialog";
import { Checkbox, Input, Select } from "../parts/fields";
import { go } from "../route";
import { useSession } from "../session";
import { container, stack as stackInWords } from "../words";

interface Whose {
  profileId: string;
}

const milliXpOf = (typed: string) =>
  ({ case: "milliXp", value: BigInt(Math.round(1000 * Number(typed))) }) as const;
const countOf = (typed: string): bigint => BigInt(Number(typed));

function ItemInput(): VNode {
  const items = useActivePack()?.items ?? [];
  return (
    <Input
      label="Item"
      name="item"
      required
      placeholder="Type its id or name, and choose"
      suggestions={items.map(({ id, name }) => [id, name])}
    />
  );
}

function SkillSelect(): VNode {
  return <Select label="Skill" name="skill" choices={useActivePack()?.skills ?? []} />;
}

function Grants({ profileId }: Whose): VNode {
  const { arbiter, done } = useSession();
  const containers = [api.Container.BAG, api.Container.BANK, api.Container.COLD_STORAGE];
  return (
    <>
      <AskButton
        title={`Grant items to ${profileId}`}
        verb="Grant items"
        act={async (field, requestId) => {
          const stacks = [{ itemId: field("item").trim(), count: countOf(field("count")) }];
          const change = { requestId, profileId, reason: field("reason") };
          const reply = await arbiter.progression.grantItems({
            ...change,
            stacks,
            to: Number(field("to")),
          });
          done(
            reply.sentToColdStorage.length > 0
              ? "Granted. What did not fit is in cold storage."
              : "Granted.",
          );
        }}
      >
        <ItemInput />
        <Input
          label="Count"
          name="count"
          type="number"
          min={1}
          max={1e12}
          defaultValue="1"
          required
        />
        <Select
          label="To"
          name="to"
          choices={containers.map((each) => [String(each), container(each)])}
        />
        <Reason />
      </AskButton>
      <AskButton
        title={`Grant XP to ${profileId}`}
        verb="Grant XP"
        act={async (field, requestId) => {
          const change = { requestId, profileId, reason: field("reason") };
          await arbiter.progression.grantXp({
            ...change,
            skill: field("skill"),
            amount: milliXpOf(field("xp")),
          });
          done("Granted.");
        }}
      >
        <SkillSelect />
        <Input label="XP" name="xp" type="number" min={0.001} max={2e9} step={0.001} required />
        <Reason />
      </AskButton>
    </>
  );
}

export function RemoveStack({
  profileId,
  from,
  stack,
}: Whose & { from: api.Container; stack: api.Stack }): VNode | null {
  const { arbiter, may, done } = useSession();
  if (!may("RemoveItems")) return null;
  const { itemId, instanceId, graveId, count = 1n } = stack;
  return (
    <AskButton
      small
      title={`Remove ${itemId} from the ${container(from)}`}
      verb="Remove"
      act={async (field, requestId) => {
        const taken = create(api.StackSchema, {
          itemId,
          instanceId,
          graveId,
          count: countOf(field("count")),
        });
        const change = { requestId, profileId, reason: field("reason") };
        await arbiter.progression.removeItems({ ...change, from, stacks: [taken] });
        done(`Removed ${stackInWords(taken)}.`);
      }}
    >
      <Input
        label="Count"
        name="count"
        type="number"
        min={1}
        max={String(count)}
        defaultValue={String(count)}
        required
      />
      <Reason />
    </AskButton>
  );
}

export function RemoveXp({
  profileId,
  progress,
}: Whose & { progress: api.SkillProgress }): VNode | null {
  const { arbiter, may, done } = useSession();
  const { skill, milliXp } = progress;
  if (!may("RemoveXp") || milliXp === 0n) return null;
  return (
    <AskButton
      small
      title={`Remove ${skill} XP`}
      verb="Remove"
      act={async (field, requestId) => {
        const change = { requestId, profileId, reason: field("reason") };
        await arbiter.support.removeXp({ ...change, skill, amount: milliXpOf(field("xp")) });
        done("Removed.");
      }}
    >
      <Input
        label="XP"
        name="xp"
        type="number"
        min={0.001}
        step={0.001}
        max={Number(milliXp) / 1000}
        required
      />
      <Reason />
    </AskButton>
  );
}

function Freeze({ profileId }: Whose): VNode {
  const { arbiter, done } = useSession();
  return (
    <AskButton
      title={`Freeze ${profileId}`}
      verb="Freeze"
      act={async (field, requestId) => {
        const endTime = field("until") ? timestampFromDate(new Date(field("until"))) : undefined;
        await arbiter.support.freezeProfile({
          requestId,
          profileId,
          endTime,
          reason: field("reason"),
        });
        done("Frozen.");
      }}
    >
      <p>They cannot act, trade or be traded with, and are off the leaderboards.</p>
      <Input label="Until (empty for no end)" name="until" type="datetime-local" />
      <Reason />
    </AskButton>
  );
}

function Unfreeze({ profileId }: Whose): VNode {
  const { arbiter, done } = useSession();
  return (
    <AskButton
      title={`Let ${profileId} play again`}
      verb="Unfreeze"
      act={async (field, requestId) => {
        await arbiter.support.unfreezeProfile({ requestId, profileId, reason: field("reason") });
        done("Unfrozen.");
      }}
    >
      <Reason />
    </AskButton>
  );
}

function Export({ profileId }: Whose): VNode {
  const { arbiter, done } = useSession();
  const schema = api.ExportProfileResponseSchema;
  return (
    <AskButton
      title={`Export ${profileId}`}
      verb="Export"
      act={async (field) => {
        const request = {
          profileId,
          withEntries: field("entries") !== "",
          reason: field("reason"),
        };
        const all = create(schema);
        for await (const page of api.pages(arbiter.support.exportProfile, request)) {
          mergeFromBinary(schema, all, toBinary(schema, page));
        }
        all.nextPageToken = "";
        download(
          `${profileId}.json`,
          toJsonString(schema, all, { registry: api.registry, prettySpaces: 2 }),
        );
        done("Exported.");
      }}
    >
      <Checkbox label="With their journal entries, which also name other players" name="entries" />
      <Reason />
    </AskButton>
  );
}

function Erase({ profileId }: Whose): VNode {
  const { arbiter, done } = useSession();
  return (
    <AskButton
      grave
      title={`Erase ${profileId}`}
      verb="Erase"
      act={async (field, requestId) => {
        if (field("confirmation") !== profileId) throw new Error("That is not this player's id.");
        await arbiter.support.eraseProfile({ requestId, profileId, reason: field("reason") });
        go({ screen: "players" });
        done("Erased.");
      }}
    >
      <p>
        This deletes the player with all that they have, and takes their id out of every history.{" "}
        <b>It cannot be undone.</b> In a large realm it takes a while, and goes on if you leave.
      </p>
      <Input label="Type their id" name="confirmation" required />
      <Reason />
    </AskButton>
  );
}

export function PlayerActions({ profile }: { profile: api.Profile }): VNode {
  const { may } = useSession();
  const { profileId } = profile;
  return (
    <>
      {may("GrantItems") && <Grants profileId={profileId} />}
      {may("FreezeProfile") &&
        (profile.freeze ? <Unfreeze profileId={profileId} /> : <Freeze profileId={profileId} />)}
      {may("ExportProfile") && <Export profileId={profileId} />}
      {may("EraseProfile") && <Erase profileId={profileId} />}
    </>
  );
}
