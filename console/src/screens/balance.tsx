// What a change does to some fights, chosen by what it touches.

import type { Arbiter, CheckPackResponse, ForecastResponse, PackChange } from "arbiter-client";
import type { VNode } from "preact";
import { type Options, useLoad } from "../load";
import { Table } from "../parts/layout";
import { Empty, Loaded, Spinner } from "../parts/states";
import {
  builtIn,
  forecastOf,
  known,
  type Matchup,
  oddsOf,
  pairsOf,
  playsOf,
  type Source,
} from "../matchup";
import { useSession } from "../session";
import { counted, number, percent } from "../words";

const mostOfASide = 3;
const mostPlays = 3;
const mostAttacks = 200;

interface Shift extends Matchup {
  name: string;
  before: ForecastResponse;
  after: ForecastResponse;
}

const figures = {
  "Wins#": ({ attackerWinChance = 0 }: ForecastResponse) => percent(attackerWinChance),
  "Attacks to kill#": ({ expectedAttacksToKill: attacks }: ForecastResponse) =>
    attacks ? number(attacks) : "–",
};

async function* shifts(
  arbiter: Arbiter,
  pack: Source,
  outline: CheckPackResponse,
  changes: PackChange[],
  options: Options,
) {
  const touched = new Set(
    changes.flatMap(({ path, lines }) => [path, ...lines].join(" ").split(/[^\p{L}\p{N}_-]+/u)),
  );
  const first = (a: string, b: string) => Number(touched.has(b)) - Number(touched.has(a));
  const cast = outline.archetypes.toSorted(
    (a, b) => first(a.id, b.id) || Number(b.attacks) - Number(a.attacks),
  );
  const plays = playsOf(outline).sort(
    ([a, nameA], [b, nameB]) =>
      Number(b === builtIn) - Number(a === builtIn) || first(nameA, nameB),
  );
  for (const [attacker, defender] of pairsOf(cast, mostOfASide)) {
    const matchups = plays
      .filter(([play]) => play !== builtIn || (attacker.attacks && defender.attacks))
      .slice(0, mostPlays)
      .map(([play, name]) => ({
        attacker: attacker.id,
        defender: defender.id,
        play,
        name,
        context: "",
      }));
    if (matchups.length === 0) continue;
    const trials = matchups.map((matchup) => forecastOf(matchup, mostAttacks));
    const [before, after] = await Promise.all([
      oddsOf(arbiter, { digest: "" }, trials, options),
      oddsOf(arbiter, pack, trials, options),
    ]);
    for (const [index, matchup] of matchups.entries()) {
      const [was, is] = [known(before[index]), known(after[index])];
      if (was && is) yield { ...matchup, before: was, after: is };
    }
  }
}

export function Balance(props: {
  pack: Source;
  outline: CheckPackResponse;
  changes: PackChange[];
}): VNode {
  const { arbiter } = useSession();
  const loading = useLoad<Shift[]>(
    async (options, show) => {
      const all = [];
      for await (const shift of shifts(
        arbiter,
        props.pack,
        props.outline,
        props.changes,
        options,
      )) {
        all.push(shift);
        show([...all]);
      }
      return all;
    },
    [props.outline.digest],
  );
  const columns = Object.entries(figures).map(
    ([name, figure]) =>
      [
        name,
        ({ before, after }: Shift) =>
          figure(before) === figure(after)
            ? figure(after)
            : [`${figure(before)} → `, <b>{figure(after)}</b>],
      ] as const,
  );
  return (
    <Loaded from={loading}>
      {(all) => {
        const moved = all.filter(({ before, after }) =>
          Object.values(figures).some((figure) => figure(before) !== figure(after)),
        );
        return (
          <>
            {moved.length > 0 && (
              <Table
                rows={moved}
                columns={{
                  Fight: ({ attacker, defender }) => `${attacker} against ${defender}`,
                  With: ({ name, after }) => (after.exact === false ? `${name} (estimated)` : name),
                  ...Object.fromEntries(columns),
                }}
              />
            )}
            {loading.busy ? (
              <Spinner text="Working out more fights…" />
            ) : (
              <Empty>
                {all.length === 0
                  ? "No fight was found that both packs can play."
                  : `It changes ${moved.length} of the ${counted(all.length, "fight")} tried.`}{" "}
                Try any other in the lab.
              </Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
