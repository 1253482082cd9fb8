import { Clock } from "arbiter-client";
import type { VNode } from "preact";
import { useAction, useLoad } from "../load";
import { Entries } from "../parts/entries";
import { Facts, Heading, Panel, Table, Tag } from "../parts/layout";
import { Empty, Failure, Loaded } from "../parts/states";
import { go, href } from "../route";
import { playSample, sampleRealm } from "../sample";
import { connect, useSession } from "../session";
import type { ScreenProps } from "../shell";
import { shortDigest, when, words } from "../words";

function Welcome(): VNode | null {
  const { arbiter } = useSession();
  const { busy, error, run } = useAction();
  const anyone = useLoad((options) => arbiter.support.searchProfiles({ pageSize: 1 }, options), []);
  if (anyone.value?.profiles.length !== 0) return null;
  const create = async () => {
    await playSample(connect(sampleRealm));
    go({ realm: sampleRealm, screen: "overview" });
  };
  return (
    <section class="panel welcome">
      <h2>Nobody has played here yet</h2>
      <p>
        Look around a sample world: ten players, and a day of fights, trades and deaths. It gets a
        realm of its own. Or <a href={href({ screen: "lab" })}>try rules out in the lab</a>.
      </p>
      {error && <Failure error={error} />}
      <button class="primary" aria-busy={busy} onClick={() => run(create)}>
        {busy ? "Playing a day…" : "Create a sample world"}
      </button>
    </section>
  );
}

function ActivePack(): VNode {
  const { arbiter, realm } = useSession();
  const packs = useLoad(
    (options) => arbiter.realms.listPacks({ pageSize: 1000 }, options),
    [realm.packDigest],
  );
  const active = packs.value?.packs.find(({ digest }) => digest === realm.packDigest);
  const digest = <code>{shortDigest(realm.packDigest)}</code>;
  return (
    <Panel title="Active pack">
      <Facts
        of={{
          Name: active?.name,
          Digest: <a href={href({ screen: "packs", id: realm.packDigest })}>{digest}</a>,
          Added: when(active?.createTime),
        }}
      />
    </Panel>
  );
}

function Now(): VNode {
  const { arbiter } = useSession();
  const latest = useLoad(
    (options) => arbiter.support.searchEntries({ pageSize: 12 }, options),
    [],
    { everyMs: 2000 },
  );
  return (
    <Panel
      title="Happening now"
      actions={<a href={href({ screen: "journal" })}>Search the journal</a>}
    >
      <Loaded from={latest}>
        {({ entries }) =>
          entries.length > 0 ? (
            <Entries entries={entries} />
          ) : (
            <Empty>Nothing yet. Each stored call of a game server will show here.</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function Overview({ realms }: ScreenProps): VNode {
  const { realm, server, may } = useSession();
  return (
    <>
      <Heading title={realm.displayName || realm.realmId}>
        A realm on the {words(Clock[realm.clock])} clock, since {when(realm.createTime)}
      </Heading>
      {may("CreateRealm") && realms.value?.length === 1 && <Welcome />}
      <div class="columns">
        <Panel title="Health">
          <Facts
            of={{
              Server: server.ready ? <Tag tone="good">ready</Tag> : <Tag tone="bad">not ready</Tag>,
              Cause: server.trouble,
              Release: server.version,
            }}
          />
        </Panel>
        <ActivePack />
      </div>
      <Now />
      <Panel title="Realms">
        <Loaded from={realms}>
          {(rows) => (
            <Table
              rows={rows}
              columns={{
                Realm: ({ realmId }) => (
                  <a href={href({ realm: realmId, screen: "overview" })}>{realmId}</a>
                ),
                Name: ({ displayName }) => displayName,
                Clock: ({ clock }) => words(Clock[clock]),
                Pack: ({ packDigest }) => <code>{shortDigest(packDigest)}</code>,
              }}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
