// A fight under the draft, a step at a time. As a game would, this keeps the fighters' states.

import * as api from "arbiter-client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PackFile } from "../files";
import { useAction } from "../load";
import { builtIn, contextOf, type Matchup, playsOf, type Trial } from "../matchup";
import { strikeInWords } from "../parts/entries";
import { Input, Select, submitted } from "../parts/fields";
import { Tag } from "../parts/layout";
import { Empty, Failure } from "../parts/states";
import { useSession } from "../session";
import { number } from "../words";

interface Side {
  id: string;
  ref: string;
  /** Unset until the first step. */
  state?: api.FighterState;
  hp?: number;
  maxHp?: number;
}

type Sides = [user: Side, other: Side];

function trialOf(
  [user, other]: Sides,
  play: string,
  targeted: boolean,
  context: string,
): Trial["call"] {
  const seed = crypto.getRandomValues(new BigUint64Array(1))[0];
  if (play === builtIn) {
    const combatant = ({ id, ref, hp }: Side) => ({ ...api.archetype(id), ref, hp });
    return {
      case: "resolveAttack",
      value: { attacker: combatant(user), defender: combatant(other), seed },
    };
  }
  const fighter = ({ id, ref, state, hp }: Side) => ({
    ...api.archetype(id),
    ref,
    state: state ? { ...state, hp } : { hp },
  });
  const others = { [targeted ? "targets" : "others"]: [fighter(other)] };
  const abilityId = play.replace("ability:", "");
  return {
    case: "useAbility",
    value: { user: fighter(user), abilityId, ...others, context: contextOf(context), seed },
  };
}

function after(
  [user, other]: Sides,
  { result, explanation }: api.TrialResult,
): { sides: Sides; lines: string[] } {
  if (result.case === "error") throw api.ArbiterError.fromStatus(result.value);
  if (result.case === "resolveAttack") {
    const { attacker, defender, strikes } = result.value;
    const hurt = (side: Side, now?: api.SideResult) => ({
      ...side,
      hp: now?.hp,
      maxHp: now?.maxHp,
    });
    const striker = ({ actor }: api.Strike) => (actor === api.Actor.ATTACKER ? user : other).ref;
    return {
      sides: [hurt(user, attacker), hurt(other, defender)],
      lines: strikes.map((strike) => `${striker(strike)}: ${strikeInWords(strike)}.`),
    };
  }
  const reply = result.value as api.UseAbilityResponse;
  const changed = (side: Side, { state }: Partial<api.FighterResult> = {}) => ({
    ...side,
    state,
    hp: state?.hp,
    maxHp: state?.maxHp,
  });
  return {
    sides: [changed(user, reply.user), changed(other, reply.targets[0] ?? reply.others[0])],
    lines: explanation,
  };
}

function Corner(props: {
  side: Side;
  plays: [string, string][];
  first: string;
  onAct: (play: string) => void;
}): VNode {
  const { ref, hp, maxHp, state } = props.side;
  return (
    <form
      class="corner"
      aria-label={ref}
      onSubmit={(event) => props.onAct(submitted(event)("play"))}
    >
      <b>{ref}</b>
      <meter value={hp ?? 1} max={maxHp ?? 1} aria-hidden />
      <p>
        {hp === undefined ? "Full HP" : `${hp} / ${maxHp ?? hp} HP`}{" "}
        {state?.dead && <Tag tone="bad">dead</Tag>}
        {Object.entries(state?.pools ?? {}).map(
          ([pool, amount]) => amount !== 0n && <Tag>{`${pool} ${number(amount)}`}</Tag>,
        )}
        {state?.auras.map(({ auraId, stacks }) => (
          <Tag tone="warn">{stacks > 1n ? `${auraId} ×${stacks}` : auraId}</Tag>
        ))}
      </p>
      <Select label="Uses" name="play" defaultValue={props.first} choices={props.plays} />
      <button class="primary">Act</button>
    </form>
  );
}

export function Duel(props: {
  files: PackFile[];
  outline: api.CheckPackResponse;
  matchup: Matchup;
}): VNode {
  const { arbiter } = useSession();
  const { attacker, defender, play: first, context } = props.matchup;
  const start = {
    sides: [
      { id: attacker, ref: attacker },
      { id: defender, ref: attacker === defender ? `other ${defender}` : defender },
    ] as Sides,
    seconds: 0,
    steps: [] as string[],
  };
  const [fight, setFight] = useState(start);
  const [pace, setPace] = useState("3");
  const { error, run } = useAction();

  const act = async (index: number, play: string) => {
    const turned = (sides: Sides): Sides => (index === 0 ? sides : [sides[1], sides[0]]);
    const sides = turned(fight.sides);
    const seconds =
      fight.steps.length === 0 ? 0 : fight.seconds + Math.max(Math.round(Number(pace)), 0);
    const targeted = props.outline.abilities.some(
      ({ id, targeted }) => targeted && play === `ability:${id}`,
    );
    const trial = {
      call: trialOf(sides, play, targeted, context),
      elapsed: { seconds: BigInt(seconds) },
    };
    const [result] = (await arbiter.lab.tryPack({ pack: { files: props.files }, trials: [trial] }))
      .results;
    if (!result) return;
    const next = after(sides, result);
    setFight({
      sides: turned(next.sides),
      seconds,
      steps: [
        ...fight.steps,
        next.lines.map((line) => line.trim()).join("\n") || "Nothing happened.",
      ],
    });
  };
  const plays = playsOf(props.outline).filter(([play]) => !play.startsWith("fight:"));
  return (
    <>
      <div class="corners">
        {fight.sides.map((side, index) => (
          <Corner
            side={side}
            plays={plays}
            first={first}
            onAct={(play) => run(() => act(index, play))}
          />
        ))}
      </div>
      <div class="actions">
        <Input
          label="Seconds between steps"
          type="number"
          min={0}
          value={pace}
          onInput={(event) => setPace(event.currentTarget.value)}
        />
        <button onClick={() => run(() => Promise.resolve(setFight(start)))}>Start again</button>
      </div>
      {error && <Failure error={error} />}
      {fight.steps.length === 0 && (
        <Empty>Let either side act. Each step rolls under the draft as it is then.</Empty>
      )}
      <ol class="steps" reversed aria-label="Steps" aria-live="polite">
        {fight.steps.map((step, index) => <li key={index}>{step}</li>).reverse()}
      </ol>
    </>
  );
}
