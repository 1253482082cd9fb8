import { Container, type Profile, type Stack } from "arbiter-client";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useItemNames } from "../active_pack";
import { Input } from "../parts/fields";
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
  names: Map<string, string>;
  children?: ComponentChildren;
}): VNode {
  const { title, profileId, from, names } = props;
  const [part, setPart] = useState("");
  const stacks = props.stacks.filter(({ itemId, instanceId }) =>
    [itemId, instanceId, names.get(itemId)].join(" ").toLowerCase().includes(part.toLowerCase()),
  );
  const [all, setAll] = useState(false);
  const trail = ({ itemId, instanceId }: Stack) =>
    href({
      screen: "journal",
      params: instanceId ? { instance: instanceId } : { item: itemId, player: profileId },
    });
  return (
    <Panel title={title}>
      {props.children}
      {(part || props.stacks.length > firstShown) && (
        <Input
          label="Filter"
          type="search"
          value={part}
          onInput={(event) => setPart(event.currentTarget.value)}
        />
      )}
      {stacks.length === 0 ? (
        <Empty>{part ? "Nothing here has that in its name or id." : "Empty."}</Empty>
      ) : (
        <Table
          rows={all ? stacks : stacks.slice(0, firstShown)}
          columns={{
            ...(from === Container.EQUIPMENT && { Slot: ({ slot }: Stack) => slot }),
            Item: (stack) => [
              <a href={trail(stack)} title="See its trail">
                {names.get(stack.itemId) ?? stack.itemId}
              </a>,
              <small>
                {" "}
                {[names.has(stack.itemId) && stack.itemId, stack.instanceId]
                  .filter(Boolean)
                  .join(" · ")}{" "}
              </small>,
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
  const whose = { profileId, names: useItemNames() };
  const cold = (id: string) => ({
    ...whose,
    from: Container.COLD_STORAGE,
    stacks: profile.coldStorage.filter(({ graveId }) => graveId === id),
  });
  return (
    <div class="columns">
      <Stacks title="Gear" {...whose} from={Container.EQUIPMENT} stacks={profile.equipment} />
      <Stacks title="Bag" {...whose} from={Container.BAG} stacks={profile.bag} />
      <Stacks title="Bank" {...whose} from={Container.BANK} stacks={profile.bank} />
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
