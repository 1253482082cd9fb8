import type { PackVersion } from "arbiter-client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { downloadPack, type PackFile } from "../files";
import { useAction, useLoad, usePages } from "../load";
import { AskButton } from "../parts/dialog";
import { Heading, Panel, Table, Tag } from "../parts/layout";
import { Failure, Listed, Loaded } from "../parts/states";
import { Upload } from "../parts/upload";
import { href } from "../route";
import { useSession } from "../session";
import type { ScreenProps } from "../shell";
import { shortDigest, when } from "../words";
import { whoDid } from "./access";
import { Comparison, Harm, Publish } from "./review";

function PackLink({ digest }: { digest: string }): VNode {
  return (
    <a href={href({ screen: "packs", id: digest })}>
      <code>{shortDigest(digest)}</code>
    </a>
  );
}

function Download({
  digest,
  name,
  small,
}: {
  digest: string;
  name: string;
  small?: boolean;
}): VNode {
  const { arbiter } = useSession();
  const { busy, error, run } = useAction();
  const save = async () =>
    downloadPack(
      `${name}-${shortDigest(digest)}`,
      (await arbiter.lab.exportPack({ digest })).files,
    );
  return (
    <>
      <button class={small ? "link" : undefined} aria-busy={busy} onClick={() => run(save)}>
        Download
      </button>
      {error && <Failure error={error} />}
    </>
  );
}

function Review({ digest }: { digest: string }): VNode {
  const { arbiter, may } = useSession();
  const pack = { digest };
  const withPack = may("PushPack");
  const checked = useLoad((options) => arbiter.lab.checkPack({ pack, withPack }, options), []);
  return (
    <Loaded from={checked}>
      {(outline) => (
        <>
          <Comparison pack={pack} outline={outline} />
          {withPack && <Harm checked={outline} />}
        </>
      )}
    </Loaded>
  );
}

function Activate({
  digest,
  verb,
  small,
}: {
  digest: string;
  verb: string;
  small?: boolean;
}): VNode | null {
  const { arbiter, realm, may, done } = useSession();
  if (!may("ActivatePack") || digest === realm.packDigest) return null;
  return (
    <AskButton
      wide
      small={small}
      title={`Switch ${realm.realmId} to ${shortDigest(digest)}`}
      verb={verb}
      act={async () => {
        await arbiter.realms.activatePack({ digest });
        done(`The realm now runs ${shortDigest(digest)}.`);
      }}
    >
      <Review digest={digest} />
    </AskButton>
  );
}

function OnePack({ digest }: { digest: string }): VNode {
  const { realm } = useSession();
  return (
    <>
      <Heading
        title={[
          `Pack ${shortDigest(digest)} `,
          digest === realm.packDigest && <Tag tone="good">active</Tag>,
        ]}
        actions={[
          <Download digest={digest} name="pack" />,
          <Activate digest={digest} verb="Activate" />,
        ]}
      >
        <a href={href({ screen: "packs" })}>All packs</a>
      </Heading>
      <section class="panel">
        <Review digest={digest} />
      </section>
    </>
  );
}

function Switches(): VNode {
  const { arbiter, realm } = useSession();
  const switches = usePages(
    async (pageToken, options) => {
      const page = await arbiter.support.listStaffActions({ pageToken, pageSize: 1000 }, options);
      return {
        ...page,
        items: page.actions.filter(
          (action) => action.packDigest && action.realmId === realm.realmId,
        ),
      };
    },
    [realm.packDigest],
    { step: 10 },
  );
  return (
    <Panel title="Switches">
      <Listed from={switches} empty="Nobody has switched this realm's pack.">
        {(rows) => (
          <Table
            rows={rows}
            columns={{
              When: ({ time }) => when(time),
              Who: whoDid,
              How: ({ command }) => command,
              To: ({ packDigest }) => <PackLink digest={packDigest} />,
            }}
          />
        )}
      </Listed>
    </Panel>
  );
}

function History(): VNode {
  const { arbiter, realm, may } = useSession();
  const [upload, setUpload] = useState<PackFile[]>();
  const packs = usePages<PackVersion>(
    async (pageToken, options) => {
      const page = await arbiter.realms.listPacks({ pageToken, pageSize: 50 }, options);
      return { ...page, items: page.packs };
    },
    [realm.packDigest],
  );
  const activeAt = packs.value?.items.findIndex(({ active }) => active) ?? -1;
  const isOlder = (pack: PackVersion) => (packs.value?.items.indexOf(pack) ?? -1) > activeAt;
  return (
    <>
      <Heading title="Packs" actions={<Upload onFiles={setUpload} />}>
        The rules and numbers that this realm has been given
      </Heading>
      {upload && <Publish files={upload} onClose={() => setUpload(undefined)} />}
      <Panel title="Versions">
        <Listed from={packs} empty="There is no pack.">
          {(rows) => (
            <Table
              rows={rows}
              columns={{
                Pack: ({ digest, active }) => [
                  <PackLink digest={digest} />,
                  " ",
                  active && <Tag tone="good">active</Tag>,
                ],
                Name: ({ name }) => name,
                Added: ({ createTime }) => when(createTime),
                "#": (pack) => (
                  <span key={pack.digest} class="actions">
                    <Activate
                      small
                      digest={pack.digest}
                      verb={isOlder(pack) ? "Roll back" : "Activate"}
                    />
                    <Download small digest={pack.digest} name={pack.name} />
                  </span>
                ),
              }}
            />
          )}
        </Listed>
      </Panel>
      {may("ListStaffActions") && <Switches />}
    </>
  );
}

export function Packs({ route }: ScreenProps): VNode {
  return route.id ? <OnePack digest={route.id} /> : <History />;
}
