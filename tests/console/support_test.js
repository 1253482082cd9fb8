import { archetype, Container, stored } from "arbiter-client";
import { ask, button, downloaded, expect, panel, test } from "./fixtures.js";

const count = ({ bag }, item) => Number(bag.find(({ itemId }) => itemId === item)?.count ?? 0);

async function staffActions(realm) {
  const list = () => realm.api.support.listStaffActions({});
  await expect.poll(async () => (await list()).catchingUp).toBe(false);
  return (await list()).actions;
}

test("a search finds part of an id, and pages", async ({ page, realm }) => {
  const tick = realm.api.tick();
  for (let i = 0; i < 70; i++)
    tick.add("createProfile", { profileId: `Guard-${i}`, archetype: "hero" });
  await tick.send();
  await realm.open("players");
  await page.getByLabel("Any part of an id").fill("uard");
  await expect(page.getByRole("link", { name: "ada" })).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Guard" })).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(page.getByRole("link", { name: "Guard" })).toHaveCount(70);
  await page.getByLabel("Any part of an id").fill("nobody");
  await expect(page.getByText("No id has that in it")).toBeVisible();
});

test("support grants and removes, with reasons", async ({ page, realm }) => {
  await realm.openAs("SUPPORT", "players/ada");
  await ask(page, "Grant items…", "Grant items", {
    Item: "garnit",
    Count: "5",
    Reason: "ticket 1",
  });
  await expect(page.getByRole("alert")).toContainText("garnit");
  await page.getByLabel("Item", { exact: true }).fill("garnet");
  await button(page, "Grant items").click();
  await ask(page, "Remove garnet from the bag", "Remove", { Count: "2", Reason: "ticket 2" });
  await expect(panel(page, "Bag").getByRole("row", { name: "Garnet garnet 3" })).toBeVisible();
  expect(count(await realm.profile("ada"), "garnet")).toBe(3);

  await button(page, "Character").click();
  await button(page, "Grant XP…").click();
  await page.getByLabel("Skill", { exact: true }).selectOption("magic");
  await page.getByLabel("XP", { exact: true }).fill("100.5");
  await page.getByLabel("Reason").fill("ticket 3");
  await button(page, "Grant XP").click();
  await ask(page, "Remove magic XP", "Remove", { XP: "0.5", Reason: "ticket 4" });
  await expect(
    panel(page, "Skills").getByRole("row", { name: /magic 2 100(?![.\d])/ }),
  ).toBeVisible();
  const actions = await staffActions(realm);
  expect(actions.slice(0, 4).map(({ reason }) => reason)).toEqual(
    [4, 3, 2, 1].map((n) => `ticket ${n}`),
  );
});

test("support freezes, exports and erases", async ({ page, realm }) => {
  await realm.openAs("SUPPORT", "players/ada");
  await ask(page, "Freeze…", "Freeze", { Reason: "botting" });
  await expect(page.getByText("Frozen: botting")).toBeVisible();
  await ask(page, "Unfreeze…", "Unfreeze", { Reason: "appeal" });
  await expect(button(page, "Freeze…")).toBeVisible();

  const file = await downloaded(page, async () => {
    await button(page, "Export…").click();
    await page.getByLabel("With their journal entries").check();
    await page.getByLabel("Reason").fill("privacy request");
    await button(page, "Export").click();
  });
  const exported = JSON.parse(file);
  expect([exported.profile.profileId, exported.entries.length]).toEqual(["ada", 3]);
  const actions = await staffActions(realm);
  expect(actions[0]).toMatchObject({
    command: "ExportProfile",
    profileId: "ada",
    reason: "privacy request",
  });

  await ask(page, "Erase…", "Erase", { "Type their id": "bran", Reason: "privacy request" });
  await expect(page.getByRole("alert")).toHaveText("That is not this player's id.");
  await page.getByLabel("Type their id").fill("ada");
  await button(page, "Erase").click();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["bran"]);
  await realm.open("access");
  await expect(panel(page, "Staff log")).toContainText("ExportProfile");
  await expect(panel(page, "Staff log")).not.toContainText("ada");
});

test("a player's page has auras, graves, explained rolls and luck", async ({ page, realm }) => {
  const { api } = realm;
  await api.progression.createProfile({ profileId: "ivy", archetype: "ember_adept" });
  await api.abilities.useAbility({
    user: stored("ivy"),
    abilityId: "flame_wave",
    targets: [archetype("briar_hulk")],
  });
  await api.abilities.applyAura({ target: stored("ivy"), auraId: "barbs" });
  await realm.open("players/ivy?tab=Character");
  await expect(panel(page, "Pools and auras")).toContainText(/focus.*barbs/);
  await button(page, "Timeline").click();
  await page.getByText("UseAbility").click();
  await expect(page.getByText(/Rolled 2d6 for flames/)).toBeVisible();
  await button(page, "Luck").click();
  await expect(panel(page, "Luck")).toContainText("Their dice");

  await api.combat.applyDamage({
    profileId: "ada",
    amount: 999,
    deathPolicy: "grave",
    place: "the moor",
  });
  await realm.open("players/ada");
  await expect(panel(page, "Grave at the moor")).toContainText("coin");
  await ask(page, "Remove coin from the cold storage", "Remove", { Reason: "duplicated" });
  await expect(panel(page, "Grave at the moor")).not.toContainText("coin");
});

test("a reader is offered no change to a player or the journal", async ({ page, realm }) => {
  await realm.openAs("READ", "players/ada");
  await expect(panel(page, "Bag")).toContainText("bread");
  await expect(page.getByRole("main").getByRole("button")).toHaveText([
    "Items",
    "Character",
    "Timeline",
    "Luck",
  ]);
  await page.getByRole("link", { name: "Journal" }).click();
  await expect(panel(page, "Entries").getByRole("listitem")).toHaveCount(2);
  await expect(page.getByRole("checkbox")).toHaveCount(0);
});

test("deaths are found, previewed and undone", async ({ page, realm }) => {
  const before = await realm.profile("ada");
  for (const profileId of ["ada", "bran"])
    await realm.api.combat.applyDamage({ profileId, amount: 999 });
  const stacks = [{ itemId: "coin" }];
  await realm.api.progression.removeItems({
    profileId: "bran",
    from: Container.COLD_STORAGE,
    stacks,
  });
  await realm.openAs("SUPPORT", "journal");
  await page.getByLabel("Kind").selectOption("death");
  await page.getByLabel("From").fill("2020-01-01T09:00");
  await button(page, "Search").click();
  await expect(page).toHaveURL(/kind=death&from=2020-01-01T00%3A00/);
  await page.getByLabel("Choose all 2").check();
  await button(page, "Undo 2 entries…").click();
  await expect(page.getByRole("dialog")).toContainText("ada: 25 coin: cold storage → bag");
  expect(count(await realm.profile("ada"), "coin")).toBe(0);
  await expect(page.getByRole("dialog")).toContainText("1 entry gave something that is gone");
  await page.getByLabel("Reason").fill("lag spike");
  await button(page, "Undo 2 entries").click();
  await expect(page.getByRole("status")).toHaveText(
    "Undid 2 of 2. In 1, not all could be taken back.",
  );
  expect((await realm.profile("ada")).bag).toEqual(before.bag);
  await expect(page.getByText("undone", { exact: true })).toHaveCount(2);
  await realm.open("journal?kind=deth");
  await expect(page.getByRole("alert")).toContainText('"deth", which is no filter');
});

test("an item's trail is a click from the item", async ({ page, realm }) => {
  const stacks = [{ itemId: "steel_mace", instanceId: "thumper" }];
  await realm.api.progression.grantItems({ profileId: "ada", stacks });
  await realm.api.progression.moveItems({ profileId: "ada", toProfileId: "bran", stacks });
  await realm.open("players/bran");
  await page.getByRole("link", { name: "Steel mace" }).click();
  await expect(panel(page, "The trail of thumper").getByRole("listitem")).toContainText([
    "bran: +steel_mace from ada (transfer)",
    "ada: +steel_mace (grant)",
  ]);
});

test("the economy has sources, sinks, gainers and ranks", async ({ page, realm }) => {
  const { progression } = realm.api;
  await progression.grantItems({ profileId: "bran", stacks: [{ itemId: "garnet", count: 1200n }] });
  await progression.removeItems({ profileId: "bran", stacks: [{ itemId: "garnet", count: 7n }] });
  await progression.grantXp({
    profileId: "bran",
    skill: "magic",
    amount: { case: "xp", value: 500n },
  });
  await realm.openAs("READ", "economy");
  await page.getByLabel("Item or skill").selectOption("garnet");
  await expect(panel(page, "By cause").getByRole("row")).toContainText([
    /Cause/,
    /grant1,200/,
    /removal07/,
  ]);
  await expect(panel(page, "Top gainers")).toContainText("bran1,200");
  await expect(
    page.getByRole("img", { name: "garnet, by the hour" }).locator("canvas"),
  ).toBeVisible();
  await page.getByLabel("Skill", { exact: true }).selectOption("magic");
  await expect(panel(page, "Leaderboard").getByRole("link")).toHaveText(["bran"]);
});

test("an admin creates a key, sees it once, and revokes it", async ({ page, realm }) => {
  await realm.openAs("ADMIN", "access");
  await ask(page, "Create key…", "Create key", { "Who or what it is for": "world 7" });
  await expect(page.getByLabel("Secret")).toHaveValue(/^arb_/);
  await button(page, "I have copied it").click();
  await expect(page.getByLabel("Secret")).toHaveCount(0);
  await ask(page, "Revoke world 7", "Revoke");
  await expect(panel(page, "Keys").getByRole("row", { name: "world 7" })).toContainText("revoked");
  await expect(panel(page, "Staff log").getByRole("row").nth(1)).toContainText(
    /the ADMIN desk.*RevokeKey/,
  );
});

test("support sees the staff log, and no keys", async ({ page, realm }) => {
  await realm.openAs("SUPPORT", "access");
  await expect(panel(page, "Staff log")).toContainText("CreateKey");
  await expect(panel(page, "Keys")).toHaveCount(0);
});
