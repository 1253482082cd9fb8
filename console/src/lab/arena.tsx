// The half of the lab that shows what the draft does.

import type { Arbiter, CheckPackResponse, ForecastResponse, PackProblem } from "arbiter-client";
import type { VNode } from "preact";
import type { PackFile } from "../files";
import { type Options, useLoad } from "../load";
import {
  builtIn,
  forecastOf,
  known,
  type Matchup,
  mostTrials,
  oddsOf,
  pairsOf,
  playsOf,
} from "../matchup";
import { Input, Select } from "../parts/fields";
import { Tabs } from "../parts/layout";
import { Empty, Spinner } from "../parts/states";
import { amend, type Params } from "../route";
import { useSession } from "../session";
import { Cases } from "./cases";
import { Duel } from "./duel";
import { Odds } from "./odds";

/** A matchup in which the defender may get hurt, for want of one in the address. */
async function likelyMatchup(
  arbiter: Arbiter,
  files: PackFile[],
  outline: CheckPackResponse,
  options: Options,
): Promise<Matchup | null> {
  const cast = outline.archetypes.toSorted((a, b) => Number(b.attacks) - Number(a.attacks));
  const plays = playsOf(outline)
    .map(([play]) => play)
    .filter((play) => !play.startsWith("fight:"));
  const matchups = pairsOf(cast, 8)
    .flatMap(([attacker, defender]) =>
      plays
        .slice(0, attacker.attacks ? 1 : undefined)
        .map((play) => ({ attacker: attacker.id, defender: defender.id, play, context: "" })),
    )
    .slice(0, mostTrials);
  if (matchups.length === 0) return null;
  const all = await oddsOf(
    arbiter,
    { files },
    matchups.map((matchup) => forecastOf(matchup, 1)),
    options,
  );
  // A fight of about ten attacks makes the clearest picture.
  const dullness = (odds: ForecastResponse | undefined) => {
    if (((odds?.defenders[0]?.hp ?? odds?.damage)?.values.length ?? 0) < 2) return Infinity;
    return odds?.hitChance ? Math.abs(Math.log((odds.expectedAttacksToKill ?? 0) / 10)) : 0;
  };
  const scores = all.map((odds) => dullness(known(odds)));
  return matchups[scores.indexOf(Math.min(...scores))] ?? null;
}

export function Arena(props: {
  files: PackFile[];
  outline: CheckPackResponse;
  params: Params;
  onPick: (problem: PackProblem) => void;
}): VNode {
  const { arbiter } = useSession();
  const { files, outline, params } = props;
  const ids = outline.archetypes.map(({ id }) => id);
  const plays = playsOf(outline);
  const likely = useLoad(
    (options) => likelyMatchup(arbiter, files, outline, options),
    [ids.join(), plays.join()],
  );
  if (likely.value === undefined && likely.busy) return <Spinner />;

  const among = (choices: string[], ...wanted: (string | undefined)[]) =>
    wanted.find((each) => each && choices.includes(each)) ?? choices[0] ?? "";
  const matchup = {
    attacker: among(ids, params.attacker, likely.value?.attacker),
    defender: among(ids, params.defender, likely.value?.defender),
    play: among(
      plays.map(([play]) => play),
      params.play,
      likely.value?.play,
    ),
    context: params.context ?? "",
  };
  const choose = (change: Partial<Matchup>) => amend({ params: { ...matchup, ...change } });
  const nothing =
    matchup.attacker && matchup.play ? undefined : (
      <Empty>Give the pack an archetype and an ability, and their odds will show here.</Empty>
    );
  return (
    <>
      <div class="matchup">
        <Select
          label="Attacker"
          value={matchup.attacker}
          choices={ids}
          onPick={(attacker) => choose({ attacker })}
        />
        <Select
          label="Defender"
          value={matchup.defender}
          choices={ids}
          onPick={(defender) => choose({ defender })}
        />
        <Select
          label="Plays"
          value={matchup.play}
          choices={plays}
          onPick={(play) => choose({ play })}
        />
        {matchup.play !== builtIn && (
          <Input
            label="Context"
            placeholder="flag, stat: 2"
            value={matchup.context}
            onInput={(event) => choose({ context: event.currentTarget.value })}
          />
        )}
      </div>
      <Tabs
        chosen={params.tab}
        views={{
          Odds: nothing ?? <Odds files={files} matchup={matchup} />,
          Fight: nothing ?? (
            <Duel
              key={JSON.stringify([matchup.attacker, matchup.defender])}
              files={files}
              outline={outline}
              matchup={matchup}
            />
          ),
          Cases: <Cases files={files} onPick={props.onPick} />,
        }}
      />
    </>
  );
}
