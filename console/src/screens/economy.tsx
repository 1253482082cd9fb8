import type { Arbiter, Flow, TopGainers } from "arbiter-client";
import type { VNode } from "preact";
import { useActivePack } from "../active_pack";
import { type Options, useLoad } from "../load";
import { Chart } from "../parts/chart";
import { Select } from "../parts/fields";
import { Heading, Panel, PlayerLink, Table } from "../parts/layout";
import { Empty, Loaded } from "../parts/states";
import { amend } from "../route";
import { useSession } from "../session";
import type { ScreenProps } from "../shell";
import { cause, number } from "../words";
import { Leaderboard } from "./leaderboard";

const hourSeconds = 3600;
const mostPages = 10;
const spans: [string, string][] = [
  ["24", "The latest day"],
  ["168", "The latest week"],
  ["720", "The latest 30 days"],
];

/** "item:ID" or "xp:SKILL". */
const goodOf = ({ itemId, skill }: Flow): string => (itemId ? `item:${itemId}` : `xp:${skill}`);
const nameOf = (good: string): string =>
  good.replace(/^item:/, "").replace(/^xp:(.*)/, (_, skill: string) => `${skill || "unbanked"} XP`);
const inUnits = (good: string, amount: bigint): number =>
  Number(amount) / (good.startsWith("xp:") ? 1000 : 1);

interface Report {
  good: string;
  flows: Flow[];
  topGainers: TopGainers[];
  whole: boolean;
}

// A game's clock may be anywhere, so a span ends at the realm's latest hour.
async function report(
  arbiter: Arbiter,
  hours: number,
  chosen: string | undefined,
  options: Options,
): Promise<Report | null> {
  const latest = await arbiter.support.getEconomy({ pageSize: 1000 }, options);
  const [first] = latest.flows;
  if (!first?.hour) return null;
  const items = latest.flows.filter(({ itemId }) => itemId);
  const [greatest] = [...sums(items, goodOf, "created")].sort((a, b) => b[1] - a[1]);
  const good = chosen ?? greatest?.[0] ?? goodOf(first);
  const value = good.slice(good.indexOf(":") + 1);
  const request = {
    startTime: {
      seconds: BigInt(Math.max(Number(first.hour.seconds) - (hours - 1) * hourSeconds, 0)),
    },
    good: { case: good.startsWith("xp:") ? "skill" : "itemId", value },
    pageSize: 1000,
  } as const;
  let page = await arbiter.support.getEconomy(request, options);
  const { flows, topGainers } = page;
  for (let pages = 1; page.nextPageToken && pages < mostPages; pages++) {
    page = await arbiter.support.getEconomy({ ...request, pageToken: page.nextPageToken }, options);
    flows.push(...page.flows);
  }
  return { good, flows, topGainers, whole: !page.nextPageToken && !page.catchingUp };
}

function sums<Key>(
  flows: Flow[],
  keyOf: (flow: Flow) => Key,
  amount: "created" | "destroyed" | "transferred",
): Map<Key, number> {
  const sums = new Map<Key, number>();
  for (const flow of flows)
    sums.set(keyOf(flow), (sums.get(keyOf(flow)) ?? 0) + inUnits(goodOf(flow), flow[amount]));
  return sums;
}

function Flows({ good, flows, topGainers: [top], whole }: Report): VNode {
  if (flows.length === 0)
    return <Empty>No {nameOf(good)} came or went in this span. Try a longer one.</Empty>;
  const byHour = (flow: Flow) => Number(flow.hour?.seconds);
  const byCause = (flow: Flow) => cause(flow.cause);
  const [created, destroyed, transferred] = [
    sums(flows, byCause, "created"),
    sums(flows, byCause, "destroyed"),
    sums(flows, byCause, "transferred"),
  ];
  return (
    <>
      {!whole && (
        <p class="banner">
          Not all of this span is counted here. Choose a shorter one, or look again soon.
        </p>
      )}
      <section class="panel">
        <Chart
          title={`${nameOf(good)}, by the hour`}
          overTime
          step={hourSeconds}
          format={(value) => value.toLocaleString(undefined, { notation: "compact" })}
          series={[
            { name: "Sources", points: sums(flows, byHour, "created") },
            { name: "Sinks", points: sums(flows, byHour, "destroyed") },
          ]}
        />
      </section>
      <div class="columns">
        <Panel title="By cause">
          <Table
            rows={[...created].sort((a, b) => b[1] - a[1])}
            columns={{
              Cause: ([name]) => name,
              "Source#": ([, amount]) => number(amount),
              "Sink#": ([name]) => number(destroyed.get(name) ?? 0),
              "Changed hands#": ([name]) => number(transferred.get(name) ?? 0),
            }}
          />
        </Panel>
        <Panel title="Top gainers">
          {top?.gainers.length ? (
            <Table
              rows={top.gainers}
              columns={{
                Player: ({ profileId }) => <PlayerLink id={profileId} />,
                [top.approximate ? "Gained at least#" : "Gained#"]: ({ amount }) =>
                  number(inUnits(good, amount)),
              }}
            />
          ) : (
            <Empty>Nobody gained any in this span.</Empty>
          )}
        </Panel>
      </div>
    </>
  );
}

export function Economy({ route: { params } }: ScreenProps): VNode {
  const { arbiter } = useSession();
  const pack = useActivePack();
  const hours = spans.find(([value]) => value === params.hours)?.[0] ?? "24";
  const loading = useLoad(
    (options) => report(arbiter, Number(hours), params.good, options),
    [hours, params.good],
  );
  const good = params.good ?? loading.value?.good;
  const { skills = [], items = [] } = pack ?? {};
  const goods = new Set([
    ...skills.map((skill) => `xp:${skill}`),
    ...items.map(({ id }) => `item:${id}`),
    ...(good ? [good] : []),
  ]);
  const choices = (
    <>
      <Select
        label="Item or skill"
        value={good ?? ""}
        choices={[...goods].map((each) => [each, nameOf(each)])}
        onPick={(good) => amend({ params: { good } })}
      />
      <Select
        label="Span"
        value={hours}
        choices={spans}
        onPick={(hours) => amend({ params: { hours } })}
      />
    </>
  );
  return (
    <>
      <Heading title="Economy" actions={choices}>
        Where items and XP come from, and where they go
      </Heading>
      <Loaded from={loading}>
        {(found) =>
          found ? (
            <Flows {...found} />
          ) : (
            <Empty>No item or XP has come or gone in this realm yet.</Empty>
          )
        }
      </Loaded>
      {skills[0] && <Leaderboard skills={skills} skill={params.skill ?? skills[0]} />}
    </>
  );
}
