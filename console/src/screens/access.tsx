import { type Key, Role, type StaffAction } from "arbiter-client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePages } from "../load";
import { AskButton, Dialog } from "../parts/dialog";
import { Checkbox, Input, Select } from "../parts/fields";
import { Heading, Panel, PlayerLink, Table, Tag } from "../parts/layout";
import { Listed } from "../parts/states";
import { href } from "../route";
import { useSession } from "../session";
import type { ScreenProps } from "../shell";
import { when, words } from "../words";

const roles: [string, string][] = [
  [String(Role.READ), "read: looks, and uses the lab"],
  [String(Role.SUPPORT), "support: also grants, undoes, freezes and erases"],
  [String(Role.PLAY), "play: all that a game server does"],
  [String(Role.ADMIN), "admin: everything"],
];

export const whoDid = ({ callerName, caller }: StaffAction): string =>
  callerName || caller || "no key";

function NewKey(): VNode {
  const { arbiter, server, realm, done } = useSession();
  const [secret, setSecret] = useState("");
  return (
    <>
      <AskButton
        title={`Create a key for ${realm.realmId}`}
        verb="Create key"
        act={async (field) => {
          const request = {
            displayName: field("name"),
            role: Number(field("role")),
            allRealms: field("all") !== "",
          };
          setSecret((await arbiter.keys.createKey(request)).secret);
          done("Created.");
        }}
      >
        <Input label="Who or what it is for" name="name" required />
        <Select label="Role" name="role" choices={roles} />
        {!server.key?.realmId && <Checkbox label="For all realms" name="all" />}
      </AskButton>
      {secret && (
        <Dialog title="Copy the key now" onClose={() => setSecret("")}>
          <form class="stack" method="dialog">
            <p>It is never shown again.</p>
            <Input
              label="Secret"
              readOnly
              value={secret}
              onFocus={(event) => event.currentTarget.select()}
            />
            <button class="primary">I have copied it</button>
          </form>
        </Dialog>
      )}
    </>
  );
}

function Revoke({ of: key }: { of: Key }): VNode {
  const { arbiter, server, done } = useSession();
  if (key.revokeTime) return <Tag>revoked {when(key.revokeTime)}</Tag>;
  return (
    <AskButton
      small
      grave
      title={`Revoke ${key.displayName || key.keyId}`}
      verb="Revoke"
      act={async () => {
        await arbiter.keys.revokeKey({ keyId: key.keyId });
        done("Revoked.");
      }}
    >
      <p>
        Whoever uses it is refused within 5 seconds. <b>It cannot be undone.</b>
        {key.keyId === server.key?.keyId && " It is the key that you are signed in with."}
      </p>
    </AskButton>
  );
}

function Keys(): VNode {
  const { arbiter } = useSession();
  const keys = usePages(async (pageToken, options) => {
    const page = await arbiter.keys.listKeys({ pageToken }, options);
    return { ...page, items: page.keys };
  }, []);
  return (
    <Panel title="Keys" actions={<NewKey />}>
      <Listed
        from={keys}
        empty="There is no key. Create one for each game server, and one for each person."
      >
        {(rows) => (
          <Table
            rows={rows}
            columns={{
              Name: ({ displayName }) => displayName,
              Id: ({ keyId }) => (
                <a
                  href={href({ screen: "access", params: { key: keyId } })}
                  title="See what it did"
                >
                  <code>{keyId}</code>
                </a>
              ),
              Role: ({ role }) => words(Role[role]),
              Realm: ({ realmId }) => realmId || "all",
              Created: ({ createTime }) => when(createTime),
              "#": (key) => <Revoke key={key.keyId} of={key} />,
            }}
          />
        )}
      </Listed>
    </Panel>
  );
}

function StaffLog({ caller }: { caller: string | undefined }): VNode {
  const { arbiter } = useSession();
  const log = usePages(
    async (pageToken, options) => {
      const page = await arbiter.support.listStaffActions(
        { caller, pageToken, pageSize: 50 },
        options,
      );
      return { ...page, items: page.actions };
    },
    [caller],
  );
  return (
    <Panel
      title={caller ? `Staff log of ${caller}` : "Staff log"}
      actions={caller && <a href={href({ screen: "access" })}>Show everyone</a>}
    >
      <Listed
        from={log}
        empty="Nothing yet. Grants, undos, freezes, pack switches and keys will show here."
      >
        {(rows) => (
          <Table
            rows={rows}
            columns={{
              When: ({ time }) => <time>{when(time)}</time>,
              Who: (action) =>
                action.caller ? (
                  <a
                    href={href({ screen: "journal", params: { key: action.caller } })}
                    title="See its entries"
                  >
                    {whoDid(action)}
                  </a>
                ) : (
                  whoDid(action)
                ),
              What: ({ command, profileId, description }) => (
                <div class="prose">
                  <b>{command}</b> {profileId && <PlayerLink id={profileId} />}
                  <br />
                  <small>{description}</small>
                </div>
              ),
              Reason: ({ reason }) => <div class="prose">{reason}</div>,
            }}
          />
        )}
      </Listed>
    </Panel>
  );
}

export function Access({ route }: ScreenProps): VNode {
  const { may } = useSession();
  return (
    <>
      <Heading title="Access">
        {!may("ListKeys") &&
          (may("ListStaffActions")
            ? "Only an admin sees the keys."
            : "The keys are for admins, and the staff log is for support and admins.")}
      </Heading>
      {may("ListKeys") && <Keys />}
      {may("ListStaffActions") && <StaffLog caller={route.params.key} />}
    </>
  );
}
