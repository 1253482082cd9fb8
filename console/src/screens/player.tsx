import { type GetLuckResponse, Presence, type Profile, type StrikeLuck } from "arbiter-client";
import type { VNode } from "preact";
import { useLoad, usePages } from "../load";
import { Entries } from "../parts/entries";
import { Facts, Heading, Panel, Table, Tabs, Tag } from "../parts/layout";
import { Empty, Listed, Loaded } from "../parts/states";
import { href } from "../route";
import { useSession } from "../session";
import { number, percent, when, xp } from "../words";
import { Holdings } from "./holdings";
import { PlayerActions, RemoveXp } from "./player_actions";

export function Standing({ profile }: { profile: Profile }): VNode {
  return (
    <>
      {profile.npc && <Tag>NPC</Tag>}
      {profile.presence === Presence.CONNECTED && <Tag tone="good">online</Tag>}
      {profile.dead && <Tag tone="bad">dead</Tag>}
      {profile.freeze && <Tag tone="warn">frozen</Tag>}
    </>
  );
}

function PoolsAndAuras({ profile }: { profile: Profile }): VNode {
  const { arbiter } = useSession();
  const source = { case: "id", value: profile.profileId } as const;
  const sheet = useLoad(
    (options) => arbiter.abilities.getFighter({ fighter: { source } }, options),
    [],
  );
  const { pools = {}, auras = [] } = sheet.value?.state ?? profile.fighter ?? {};
  const effects = (profile.mmo?.effects ?? []).map(({ effect, expireTime }) => ({
    auraId: effect?.id,
    stacks: 1n,
    expireTime,
  }));
  const rows = [...auras, ...effects];
  const amounts = Object.entries(pools).map(([pool, amount]) => [pool, number(amount)] as const);
  return (
    <Panel title="Pools and auras">
      <Facts of={{ HP: `${profile.hp ?? 0} / ${profile.maxHp}`, ...Object.fromEntries(amounts) }} />
      {rows.length === 0 ? (
        <Empty>No aura or effect is on them.</Empty>
      ) : (
        <Table
          rows={rows}
          columns={{
            Aura: ({ auraId }) => auraId,
            "Stacks#": ({ stacks }) => number(stacks),
            Until: ({ expireTime }) => when(expireTime),
          }}
        />
      )}
    </Panel>
  );
}

function Character({ profile }: { profile: Profile }): VNode {
  return (
    <div class="columns">
      <Panel title="Skills">
        <Table
          rows={profile.skills}
          columns={{
            Skill: ({ skill }) => skill,
            "Level#": ({ level }) => level,
            "XP#": ({ milliXp }) => xp(milliXp),
            "#": (skill) => <RemoveXp profileId={profile.profileId} progress={skill} />,
          }}
        />
      </Panel>
      <PoolsAndAuras profile={profile} />
    </div>
  );
}

function Timeline({ profileId }: { profileId: string }): VNode {
  const { arbiter } = useSession();
  const history = usePages(
    async (pageToken, options) => {
      const page = await arbiter.journal.listEntries(
        { profileId, pageToken, pageSize: 50 },
        options,
      );
      return { ...page, items: page.entries };
    },
    [profileId],
  );
  const search = href({ screen: "journal", params: { player: profileId } });
  return (
    <Panel title="Timeline" actions={<a href={search}>Search or undo</a>}>
      <Listed from={history} empty="The journal no longer has any of their entries.">
        {(entries) => <Entries entries={entries} />}
      </Listed>
    </Panel>
  );
}

function luckRows({ dealt, taken, dice }: GetLuckResponse) {
  const strikes = (what: string, luck: StrikeLuck) => ({
    ...luck,
    what,
    got: `${luck.hits ?? 0} of ${luck.strikes} landed`,
    fair: number(luck.expectedHits ?? 0, 1),
  });
  return [
    dealt && strikes("Their strikes", dealt),
    taken && strikes("Strikes on them", taken),
    dice && {
      ...dice,
      what: "Their dice",
      got: `${percent(dice.mean ?? 0)} high over ${dice.rolls} rolls`,
      fair: "50%",
    },
  ].filter((row) => row !== undefined);
}

function Luck({ profileId }: { profileId: string }): VNode {
  const { arbiter } = useSession();
  const luck = useLoad(
    async (options) => luckRows(await arbiter.support.getLuck({ profileId }, options)),
    [],
  );
  return (
    <Panel title="Luck">
      <Loaded from={luck}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>Their latest entries have no strike and no roll.</Empty>
          ) : (
            <Table
              rows={rows}
              columns={{
                Rolls: ({ what }) => what,
                Result: ({ got }) => got,
                "Fair dice tend to#": ({ fair }) => fair,
                "This low or lower#": ({ chanceOfAtMost = 0 }) => percent(chanceOfAtMost),
                "This high or higher#": ({ chanceOfAtLeast = 0 }) => percent(chanceOfAtLeast),
              }}
            />
          )
        }
      </Loaded>
      <p class="quiet">
        Among a thousand players, about ten will have a chance under 1% with fair dice.
      </p>
    </Panel>
  );
}

export function Player({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const { arbiter } = useSession();
  const loading = useLoad(
    (options) => arbiter.progression.getProfile({ profileId: id }, options),
    [],
  );
  const profile = loading.error ? undefined : loading.value?.profile;
  return (
    <>
      <Heading
        title={[<bdi>{id}</bdi>, " ", profile && <Standing profile={profile} />]}
        actions={profile && <PlayerActions profile={profile} />}
      >
        <a href={href({ screen: "players" })}>All players</a>
        {profile &&
          ` · ${profile.archetype || "no archetype"} · last changed ${when(profile.updateTime)}`}
      </Heading>
      {profile?.freeze && (
        <p class="banner warn">
          Frozen{profile.freeze.endTime && ` until ${when(profile.freeze.endTime)}`}:{" "}
          {profile.freeze.reason}
        </p>
      )}
      <Loaded from={loading}>
        {() =>
          profile && (
            <Tabs
              chosen={tab}
              views={{
                Items: <Holdings profile={profile} />,
                Character: <Character profile={profile} />,
                Timeline: <Timeline profileId={id} />,
                Luck: <Luck profileId={id} />,
              }}
            />
          )
        }
      </Loaded>
    </>
  );
}
