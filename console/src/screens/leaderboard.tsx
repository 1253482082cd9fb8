import type { VNode } from "preact";
import { usePages } from "../load";
import { Select } from "../parts/fields";
import { Panel, PlayerLink, Table } from "../parts/layout";
import { Listed } from "../parts/states";
import { amend } from "../route";
import { useSession } from "../session";
import { number, xp } from "../words";

export function Leaderboard({ skills, skill }: { skills: string[]; skill: string }): VNode {
  const { arbiter } = useSession();
  const ranked = usePages(
    async (pageToken, options) => {
      const page = await arbiter.progression.getLeaderboard(
        { skill, pageToken, pageSize: 10 },
        options,
      );
      return { ...page, items: page.rankings };
    },
    [skill],
    { step: 10 },
  );
  const choice = (
    <Select
      label="Skill"
      value={skill}
      choices={skills}
      onPick={(skill) => amend({ params: { skill } })}
    />
  );
  return (
    <Panel title="Leaderboard" actions={choice}>
      <Listed from={ranked} empty="Nobody is ranked yet.">
        {(rows) => (
          <Table
            rows={rows}
            columns={{
              Rank: ({ rank }) => number(rank),
              Player: ({ profileId }) => <PlayerLink id={profileId} />,
              "Level#": ({ skill }) => skill?.level,
              "XP#": ({ skill }) => xp(skill?.milliXp ?? 0n),
            }}
          />
        )}
      </Listed>
    </Panel>
  );
}
