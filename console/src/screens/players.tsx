import type { VNode } from "preact";
import { usePages } from "../load";
import { Input } from "../parts/fields";
import { Heading, PlayerLink, Table } from "../parts/layout";
import { Listed } from "../parts/states";
import { amend } from "../route";
import { useSession } from "../session";
import type { ScreenProps } from "../shell";
import { when } from "../words";
import { Player, Standing } from "./player";

function Search({ typed }: { typed: string }): VNode {
  const { arbiter } = useSession();
  const query = typed.trim();
  const found = usePages(
    async (pageToken, options) => {
      const page = await arbiter.support.searchProfiles(
        { query, pageToken, pageSize: 50 },
        options,
      );
      return { ...page, items: page.profiles };
    },
    [query],
    { delayMs: query ? 120 : 0 },
  );
  return (
    <>
      <Heading title="Players" />
      <section class="panel">
        <Input
          label="Any part of an id"
          type="search"
          value={typed}
          onInput={(event) => amend({ params: { q: event.currentTarget.value } })}
        />
        <Listed
          from={found}
          empty={
            query
              ? "No id has that in it. Try a shorter part."
              : "Nobody is here yet. A game server adds players with CreateProfile."
          }
        >
          {(rows) => (
            <Table
              rows={rows}
              columns={{
                Player: (profile) => [
                  <PlayerLink id={profile.profileId} />,
                  " ",
                  <Standing profile={profile} />,
                ],
                Archetype: ({ archetype }) => archetype,
                "HP#": ({ hp, maxHp }) => `${hp ?? 0} / ${maxHp}`,
                "Last change": ({ updateTime }) => when(updateTime),
              }}
            />
          )}
        </Listed>
      </section>
    </>
  );
}

export function Players({ route }: ScreenProps): VNode {
  return route.id ? (
    <Player id={route.id} tab={route.params.tab} />
  ) : (
    <Search typed={route.params.q ?? ""} />
  );
}
