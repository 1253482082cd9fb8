// The scenario of scenario_test.py, in TypeScript's SDK. Usage: scenario.js URL REALM KEY [json]

import { once } from "node:events";
import { Arbiter, ArbiterError, archetype, pages, stored } from "arbiter-client";

const [url, realm, key, json] = process.argv.slice(2);
const arbiter = new Arbiter({ url, realm, key, json: Boolean(json), tryTimeoutMs: 1000 });
const { abilities, combat, progression } = arbiter;

async function failure(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof ArbiterError) return error;
    throw error;
  }
}

for (const profileId of ["ada", "bran", "cleo"])
  await progression.createProfile({ profileId, archetype: "hero" });

const grant = (itemId) => ({ profileId: "ada", stacks: [{ itemId, count: 3_000_000_000n }] });
const garnets = grant("garnet");
await progression.grantItems(garnets);
await progression.grantItems(garnets);
await progression.grantItems(grant("wyrm_scale"));
const { profile } = await progression.getProfile({ profileId: "ada" });
console.log("granted", ...profile.bag.slice(-2).map(({ count }) => String(count)));

const unknown = await failure(() => progression.getProfile({ profileId: "é" }));
const blank = await failure(() => progression.getProfile({}));
console.log("errors", unknown.code, unknown.reason, unknown.facts.field, blank.field);

const tick = arbiter.tick();
const swing = { attacker: stored("bran"), defender: archetype("dummy") };
const [first, second] = [tick.add("resolveAttack", swing), tick.add("resolveAttack", swing)];
await tick.send();
const early = await failure(() => second.get());
console.log("tick", first.get().strikes.length, early.reason, Math.ceil(early.retryDelayMs / 1000));

const aim = { aim: { kind: { case: "numberValue", value: 100 } } };
const lunge = {
  user: { ...archetype("ember_adept"), stats: aim },
  abilityId: "lunge",
  targets: [archetype("fen_wisp")],
};
const { proposalToken, targets } = await abilities.previewAbility(lunge);
const used = await abilities.useAbility({ proposalToken });
console.log(
  "ability",
  targets[0].hp.chances.reduce((a, b) => a + b).toFixed(3),
  String(used.user.state.pools.focus),
);

const paged = [];
for await (const page of pages(progression.listProfiles, { pageSize: 2 }))
  paged.push(page.profiles.map(({ profileId }) => profileId).join("+"));
console.log("pages", ...paged);

const reused = { skill: "ranged", amount: { case: "xp", value: 1n } };
const both = arbiter.tick();
const gains = ["ada", "bran"].map((profileId) =>
  both.add("grantXp", Object.assign(reused, { profileId })),
);
await both.send();
console.log("reused", ...gains.map((gain) => gain.get().xp[0].profileId));

const fight = { attacker: stored("cleo"), defender: { ...archetype("dummy"), ref: "it" } };
for await (const { event } of combat.autoAttack(fight)) {
  console.log("stream", event.value.strikes.length);
  break;
}

console.log("left");
await once(process.stdin, "data");
process.stdin.pause();

const watched = [];
const start = { case: "fromOldest", value: true };
const xp = (requestId) =>
  progression.grantXp({
    requestId,
    profileId: "ada",
    skill: "magic",
    amount: { case: "xp", value: 1n },
  });
await xp("before");
for await (const { entry } of arbiter.watch({ start })) {
  watched.push(entry.requestId);
  if (entry.requestId === "after") break;
  if (entry.requestId !== "before") continue;
  console.log("restart");
  await once(process.stdin.resume(), "data");
  process.stdin.destroy();
  await xp("after");
}
console.log("watched", watched.length === new Set(watched).size ? "each once" : watched);

const nowhere = new Arbiter({ url, key, realm, deadlineMs: 300 });
const late = await failure(() => nowhere.progression.deleteProfile({ profileId: "black-hole" }));
console.log(
  "deadline",
  late.code,
  late.unanswered ? "unanswered" : "answered",
  late.requestId.length,
);
