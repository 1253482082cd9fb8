// Plays a day in a small world on the starter pack, for a first look at the console.

import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { type Arbiter, archetype, Clock, Container, stored, type Tick } from "arbiter-client";

export const sampleRealm = "sample";

const heroes = [
  "ashfall",
  "brindle",
  "cinderpaw",
  "dawnshard",
  "elmwick",
  "fernlight",
  "gorse",
  "hollyhock",
];
const adepts = ["ironquill", "juniper"];
const hourMs = 3_600_000;
const roundsPerHour = 4;

function playRound(tick: Tick, hour: number): void {
  // More are online as the day goes on, and then fewer.
  const online = 2 + Math.round((heroes.length - 2) * Math.sin((Math.PI * hour) / 24));
  for (const id of heroes.slice(0, online)) {
    const goblin = { ...archetype("goblin"), ref: `goblin of ${id}`, hp: 1 };
    tick.add("resolveAttack", { attacker: stored(id), defender: goblin });
  }
  for (const id of adepts) {
    const hulk = { ...archetype("briar_hulk"), ref: `hulk of ${id}`, state: { hp: 12 } };
    tick.add("useAbility", { user: stored(id), abilityId: "flame_wave", targets: [hulk] });
  }
}

function trade(tick: Tick, hour: number): void {
  const [profileId = "", next = ""] = [0, 1].map((step) => heroes[(hour + step) % heroes.length]);
  const coins = (count: number) => [{ itemId: "coin", count: BigInt(count) }];
  tick.add("grantItems", { profileId, stacks: coins(60) });
  tick.add("removeItems", { profileId, stacks: coins(20 + ((7 * hour) % 35)) });
  tick.add("grantItems", { profileId, stacks: [{ itemId: "smoked_eel" }] });
  // One sword goes from hand to hand all day, and so has a trail.
  const sword = [{ itemId: "starmetal_longsword", instanceId: "heirloom" }];
  if (hour === 0) tick.add("grantItems", { profileId, stacks: sword, to: Container.BANK });
  tick.add("moveItems", {
    profileId,
    toProfileId: next,
    stacks: sword,
    from: Container.BANK,
    to: Container.BANK,
  });
  if (hour % 7 === 2) {
    tick.add("applyDamage", {
      profileId,
      amount: 1000,
      deathPolicy: hour > 20 ? "grave" : "standard",
    });
  }
}

export async function playSample(arbiter: Arbiter): Promise<void> {
  const realm = { displayName: "A sample world" };
  await arbiter.realms.createRealm({ realmId: sampleRealm, clock: Clock.GAME, realm });
  const start = (Math.floor(Date.now() / hourMs) - 24) * hourMs;
  const play = async (time: number, add: (tick: Tick) => void) => {
    const tick = arbiter.tick({ time: timestampFromMs(start + time) });
    add(tick);
    await tick.send();
  };
  await play(0, (tick) => {
    heroes.forEach((profileId, index) => {
      tick.add("createProfile", { profileId, archetype: "hero" });
      tick.add("grantXp", {
        profileId,
        skill: "melee",
        amount: { case: "xp", value: BigInt(900 + 130 * index) },
      });
    });
    for (const profileId of adepts)
      tick.add("createProfile", { profileId, archetype: "ember_adept" });
  });
  for (let hour = 0; hour < 24; hour++) {
    for (let round = 0; round < roundsPerHour; round++) {
      await play(hour * hourMs + (round + 1) * 610_000, (tick) => playRound(tick, hour));
    }
    await play((hour + 0.9) * hourMs, (tick) => trade(tick, hour));
  }
}
