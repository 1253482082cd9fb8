// What a change does to a sample of fights, chosen by what it touches.

import { ArbiterError, type CheckPackResponse, type PackChange } from "arbiter-client";
import type { VNode } from "preact";
import { useLoad } from "../load";
import {
  builtIn,
  endless,
  forecastOf,
  type Matchup,
  mostTrials,
  type Odds,
  oddsOf,
  pairsOf,
  type Source,
} from "../matchup";
import { Table } from "../parts/layout";
import { Loaded } from "../parts/states";
import { useSession } from "../session";
import { counted, number } from "../words";

interface Shift extends Matchup {
  before: string;
  after: string;
}

/** What the change names comes first, and then one ability for each rule. */
function sampleOf({ archetypes, abilities }: CheckPackResponse, changes: PackChange[]): Matchup[] {
  const named = new Set(
    changes.flatMap(({ path, lines }) => [path, ...lines].join(" ").split(/[^\p{L}\p{N}_-]+/u)),
  );
  const rank = (id: string) => (named.has(id) ? 0 : 1);
  const cast = archetypes.toSorted((a, b) => rank(a.id) - rank(b.id));
  const attacks = pairsOf(
    cast.filter((each) => each.attacks),
    3,
  ).map(([attacker, defender]) => ({
    attacker: attacker.id,
    defender: defender.id,
    play: builtIn,
    context: "",
  }));
  const targeted = abilities.filter((each) => each.targeted);
  const ofEachRule = [...new Map(targeted.map((each) => [each.rule, each])).values()];
  const tried = new Set([
    ...ofEachRule.filter(({ rule }) => named.has(rule)),
    ...targeted.filter(({ id }) => named.has(id)),
    ...ofEachRule,
  ]);
  const uses = pairsOf(cast, 3).flatMap(([attacker, defender]) =>
    [...tried].map(({ id, archetype }) => ({
      attacker: archetype || attacker.id,
      defender: defender.id,
      play: `ability:${id}`,
      context: "",
    })),
  );
  const distinct = new Map(
    [...attacks, ...uses].map((matchup) => [JSON.stringify(matchup), matchup]),
  );
  return [...distinct.values()].slice(0, mostTrials);
}

function inWords(odds: Odds | undefined): string {
  if (odds === undefined || odds instanceof ArbiterError) return `fails: ${odds?.message ?? ""}`;
  if (endless(odds)) return "the rule does not end";
  const left = odds.defenders[0]?.hp?.mean;
  if (left !== undefined)
    return `${odds.exact ? "" : "about "}${number(left)} HP left after one use`;
  return odds.expectedAttacksToKill
    ? `${number(odds.expectedAttacksToKill)} attacks to kill`
    : "no kill";
}

function Shifts({ rows }: { rows: Shift[] }): VNode {
  return (
    <Table
      rows={rows}
      columns={{
        Fight: ({ attacker, defender }) => `${attacker} against ${defender}`,
        With: ({ play }) => play.replace("ability:", ""),
        "On average": ({ before, after }) =>
          before === after ? after : [`${before} → `, <b>{after}</b>],
      }}
    />
  );
}

export function Balance(props: {
  pack: Source;
  outline: CheckPackResponse;
  changes: PackChange[];
}): VNode {
  const { arbiter, realm } = useSession();
  const loading = useLoad(
    async (options): Promise<Shift[]> => {
      const matchups = sampleOf(props.outline, props.changes);
      if (matchups.length === 0) return [];
      const trials = matchups.map((matchup) => forecastOf(matchup, 1));
      const [before, after] = await Promise.all([
        oddsOf(arbiter, { digest: realm.packDigest }, trials, options),
        oddsOf(arbiter, props.pack, trials, options),
      ]);
      return matchups.flatMap((matchup, index) =>
        before[index] instanceof ArbiterError
          ? []
          : { ...matchup, before: inWords(before[index]), after: inWords(after[index]) },
      );
    },
    [props.changes],
  );
  return (
    <Loaded from={loading}>
      {(all) => {
        if (all.length === 0)
          return <p class="quiet">No fight was found that both packs can play.</p>;
        const moved = all.filter(({ before, after }) => before !== after);
        return (
          <>
            {moved.length > 0 && <Shifts rows={moved} />}
            <details>
              <summary class="quiet">
                It changes {moved.length} of a sample of {counted(all.length, "fight")}, and may
                change others.
              </summary>
              <Shifts rows={all.filter(({ before, after }) => before === after)} />
            </details>
          </>
        );
      }}
    </Loaded>
  );
}
