// A matchup's odds under the draft, beside those under the active pack.

import { ArbiterError, type Distribution, type ForecastResponse } from "arbiter-client";
import type { VNode } from "preact";
import type { PackFile } from "../files";
import { useLoad } from "../load";
import { builtIn, endless, forecastOf, type Matchup, oddsOf, type Source } from "../matchup";
import { Chart, type ChartProps } from "../parts/chart";
import { Table } from "../parts/layout";
import { Failure, Spinner } from "../parts/states";
import { useSession } from "../session";
import { number, percent } from "../words";

type Figure = [
  name: string,
  of: (odds: ForecastResponse) => number | undefined,
  format: (value: number) => string,
];

interface View {
  chart: string;
  of: (odds: ForecastResponse) => Distribution | undefined;
  figures: Figure[];
  maxAttacks?: number;
  /** A long fight is worked out only once the typing has paused. */
  delayMs: number;
}

const wins: Figure = ["Attacker wins", (odds) => odds.attackerWinChance, percent];
const hpLeft = (odds: ForecastResponse) => odds.defenders[0]?.hp;
const toTheEnd: View = {
  chart: "Attacks to kill",
  of: (odds) => odds.attacksToKill,
  figures: [wins, ["Mean attacks to kill", (odds) => odds.expectedAttacksToKill, number]],
  maxAttacks: 1000,
  delayMs: 150,
};

function viewsOf(play: string): View[] {
  if (play === builtIn) {
    const figures: Figure[] = [
      ["Chance to hit", (odds) => odds.hitChance, percent],
      ["Mean damage", (odds) => odds.damage?.mean, number],
    ];
    return [
      {
        chart: "Damage of one attack",
        of: (odds) => odds.damage,
        figures,
        maxAttacks: 1,
        delayMs: 0,
      },
      { ...toTheEnd, maxAttacks: undefined },
    ];
  }
  if (play.startsWith("fight:")) {
    const figures: Figure[] = [
      wins,
      ["Defender wins", (odds) => odds.defenderWinChance, percent],
      ["Cut off", (odds) => odds.unfinishedChance, percent],
      ["Mean result", (odds) => odds.result?.mean, number],
    ];
    return [{ chart: "The fight's result", of: (odds) => odds.result, figures, delayMs: 150 }];
  }
  const figures: Figure[] = [
    ["Mean HP left", (odds) => hpLeft(odds)?.mean, number],
    ["Chance to kill at once", (odds) => odds.defenders[0]?.deathChance, percent],
  ];
  return [
    { chart: "The defender's HP after one use", of: hpLeft, figures, maxAttacks: 1, delayMs: 0 },
    toTheEnd,
  ];
}

const mostBars = 60;

// The far ends would squeeze the rest into a corner.
function likelyOf(distribution: Distribution | undefined): [value: number, chance: number][] {
  const { values = [], chances = [] } = distribution ?? {};
  let below = 0;
  return chances.flatMap((chance, index) => {
    below += chance;
    return below > 0.0005 && below - chance < 0.9995 ? [[values[index] ?? 0, chance]] : [];
  });
}

/** Where there are too many values, a bar has several. */
function barsOf(
  distributions: Map<string, Distribution | undefined>,
): Pick<ChartProps, "step" | "series"> {
  const likely = [...distributions].map(([name, distribution]) => ({
    name,
    pairs: likelyOf(distribution),
  }));
  const ends = likely.flatMap(({ pairs }) =>
    [pairs[0], pairs.at(-1)].flatMap((pair) => pair?.[0] ?? []),
  );
  const step = Math.max(Math.ceil((Math.max(...ends) - Math.min(...ends)) / mostBars), 1);
  const series = likely.map(({ name, pairs }) => {
    const points = new Map<number, number>();
    for (const [value, chance] of pairs) {
      const bar = step * Math.round(value / step);
      points.set(bar, (points.get(bar) ?? 0) + chance);
    }
    return { name, points };
  });
  return { step, series };
}

function Figures(props: { view: View; draft: ForecastResponse; active?: ForecastResponse }): VNode {
  const { view, draft, active } = props;
  const distributions = new Map([["Draft", view.of(draft)]]);
  if (active) distributions.set("Active", view.of(active));
  const { step, series } = barsOf(distributions);
  const title = step === 1 ? view.chart : `${view.chart}, in steps of ${number(step)}`;
  const shown = (value: number | undefined, format: Figure[2]) =>
    value === undefined ? "–" : format(value);
  const exactness =
    draft.exact === false ? `Estimated from ${number(draft.samples)} fights` : "Exact";
  return (
    <>
      {series.some(({ points }) => points.size > 0) && (
        <Chart title={title} step={step} format={percent} series={series} />
      )}
      {view.of === toTheEnd.of && draft.obstacle && (
        <p class="quiet">No kill: {draft.obstacle.message}.</p>
      )}
      <Table
        rows={view.figures}
        columns={{
          [exactness]: ([name]: Figure) => name,
          "Draft#": ([, of, format]) => <b>{shown(of(draft), format)}</b>,
          "Active#": ([, of, format]) => shown(active && of(active), format),
        }}
      />
    </>
  );
}

/** When the draft fails, its last odds stay, dimmed. Only the view that `leads` says why. */
function Compared(props: {
  view: View;
  leads: boolean;
  files: PackFile[];
  matchup: Matchup;
}): VNode {
  const { view, leads, files, matchup } = props;
  const { arbiter, realm } = useSession();
  const useOdds = (pack: Source, identity: unknown) =>
    useLoad(
      async (options) => {
        const [odds] = await oddsOf(arbiter, pack, [forecastOf(matchup, view.maxAttacks)], options);
        if (odds instanceof ArbiterError) throw odds;
        if (odds && leads && endless(odds)) {
          throw new Error(
            "The rule does not end within its limits. Play a step under Fight to see where.",
          );
        }
        return odds;
      },
      [identity, matchup.context],
      { delayMs: view.delayMs },
    );
  const { value: draft, error, busy } = useOdds({ files }, files);
  const active = useOdds({ digest: realm.packDigest }, realm.packDigest);
  const tooLong = error?.reason === "BALANCE_TIME_LIMIT";
  return (
    <>
      {tooLong && (
        <p class="banner warn">
          {view.chart}: this takes too long to work out. Try smaller fighters.
        </p>
      )}
      {leads && error && !tooLong && error.reason !== "INVALID_PACK" && <Failure error={error} />}
      {busy && !draft && <Spinner text="Working it out…" />}
      <div class="loaded" aria-busy={busy || error !== undefined}>
        {draft && (
          <Figures view={view} draft={draft} active={active.error ? undefined : active.value} />
        )}
      </div>
    </>
  );
}

export function Odds({ files, matchup }: { files: PackFile[]; matchup: Matchup }): VNode {
  const { attacker, defender, play } = matchup;
  return (
    <>
      {viewsOf(play).map((view, index) => (
        <Compared
          key={[index, attacker, defender, play].join()}
          view={view}
          leads={index === 0}
          files={files}
          matchup={matchup}
        />
      ))}
    </>
  );
}
