import { Container, type Profile, type Stack } from "arbiter-client";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Panel, Table, Tag } from "../parts/layout";
import { Empty } from "../parts/states";
import { href } from "../route";
import { number, when } from "../words";
import { RemoveStack } from "./player_actions";

const firstShown = 50;

function Stacks(props: {
  title: string;
  profileId: string;
  from: Container;
  stacks: Stack[];
  children?: ComponentChildren;
}): VNode {
  const { title, profileId, from, stacks } = props;
  const [all, setAll] = useState(false);
  const trail = ({ itemId, instanceId }: Stack) =>
    href({
      screen: "journal",
      params: instanceId ? { instance: instanceId } : { item: itemId, player: profileId },
    });
  return (
    <Panel title={title}>
      {props.children}
      {stacks.length === 0 ? (
        <Empty>Empty.</Empty>
      ) : (
        <Table
          rows={all ? stacks : stacks.slice(0, firstShown)}
          columns={{
            ...(from === Container.EQUIPMENT && { Slot: ({ slot }: Stack) => slot }),
            Item: (stack) => [
              <a href={trail(stack)} title="See its trail">
                {stack.itemId}
              </a>,
              stack.instanceId && <small> {stack.instanceId}</small>,
              stack.bound && <Tag>bound</Tag>,
            ],
            "Count#": ({ count = 1n }) => number(count),
            "#": (stack) => <RemoveStack profileId={profileId} from={from} stack={stack} />,
          }}
        />
      )}
      {!all && stacks.length > firstShown && (
        <button class="more" onClick={() => setAll(true)}>
          Show all {number(stacks.length)}
        </button>
      )}
    </Panel>
  );
}

export function Holdings({ profile }: { profile: Profile }): VNode {
  const { profileId } = profile;
  const cold = (id: string) => ({
    profileId,
    from: Container.COLD_STORAGE,
    stacks: profile.coldStorage.filter(({ graveId }) => graveId === id),
  });
  return (
    <div class="columns">
      <Stacks
        title="Gear"
        profileId={profileId}
        from={Container.EQUIPMENT}
        stacks={profile.equipment}
      />
      <Stacks title="Bag" profileId={profileId} from={Container.BAG} stacks={profile.bag} />
      <Stacks title="Bank" profileId={profileId} from={Container.BANK} stacks={profile.bank} />
      <Stacks title="Cold storage" {...cold("")} />
      {profile.graves.map(({ graveId, place, deathTime, expireTime }) => (
        <Stacks key={graveId} title={place ? `Grave at ${place}` : "Grave"} {...cold(graveId)}>
          <p class="quiet">
            From {when(deathTime)}
            {expireTime && ` until ${when(expireTime)}`}
          </p>
        </Stacks>
      ))}
    </div>
  );
}
