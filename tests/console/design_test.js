import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { ask, button, downloaded, edit, expect, panel, test } from "./fixtures.js";
import { binary } from "./server.js";

const activeDigest = async ({ api }) => (await api.realms.getRealm({})).realm.packDigest;
const figure = (page, name) => page.getByRole("row", { name }).getByRole("cell");
const d20 = "lab?attacker=cutpurse&defender=toll_bandit&play=ability:attack";

async function chooseZip(page, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Upload a zip…").click();
  await (
    await chooser
  ).setFiles({ name: "pack.zip", mimeType: "application/zip", buffer: Buffer.from(files) });
}

async function digestOfZip({ api }, zip) {
  const files = Object.entries(unzipSync(zip)).map(([name, content]) => ({ name, content }));
  return (await api.lab.checkPack({ pack: { files } })).digest;
}

test("a folder is reviewed, published, downloaded and rolled back", async ({
  page,
  realm,
}, info) => {
  const first = await activeDigest(realm);
  const folder = info.outputPath("game");
  execFileSync(binary, ["content", "init", folder]);
  const weaker = readFileSync(`${folder}/abilities.yaml`, "utf8").replace(
    "max_hp: 45",
    "max_hp: 20",
  );
  writeFileSync(`${folder}/abilities.yaml`, weaker);
  const expected = JSON.parse(execFileSync(binary, ["content", "check", "--json", folder])).digest;

  await realm.openAs("ADMIN", "packs");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Upload a folder…").click();
  await (await chooser).setFiles(folder);
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("archetypes[briar_hulk].max_hp 45 20");
  await expect(dialog.getByRole("row", { name: "against briar_hulk" }).first()).toContainText("→");
  expect(await activeDigest(realm)).toBe(first);
  await button(dialog, "Publish").click();
  await expect(panel(page, "Switches").getByRole("row").nth(1)).toContainText(
    /the ADMIN desk.*PushPack/,
  );
  expect(await activeDigest(realm)).toBe(expected);

  const zip = await downloaded(page, () => button(page, "Download").first().click());
  expect(await digestOfZip(realm, zip)).toBe(expected);
  await ask(page, `Switch ${realm.id} to ${first.slice(0, 12)}`, "Roll back");
  await expect.poll(() => activeDigest(realm)).toBe(first);
});

test("a zip's errors are shown at their lines, and it cannot be published", async ({
  page,
  realm,
}) => {
  await realm.open("packs");
  await chooseZip(page, strToU8("not a zip"));
  await expect(page.getByRole("alert")).toContainText("cannot be read as a pack");
  await chooseZip(
    page,
    zipSync({
      "game/items.yaml": strToU8(
        "items:\r\n  - id: coin\r\n  - {id: <b>club</b>, strenght: 3}\r\n",
      ),
      "game/~$items.yaml": strToU8("an office program's lock"),
      "__MACOSX/game/._items.yaml": strToU8("\0"),
    }),
  );
  const problem = page
    .getByRole("dialog")
    .getByRole("listitem")
    .filter({ hasText: "strenght" })
    .first();
  await expect(problem).toContainText(
    /items\.yaml:3.*did you mean "strength".*\{id: <b>club<\/b>, strenght: 3\}/,
  );
  await expect(page.getByRole("dialog")).not.toContainText("~$");
  await expect(button(page, "Publish")).toBeDisabled();
});

test("the lab redraws exact odds beside the active pack's, and changes nothing live", async ({
  page,
  realm,
}) => {
  await realm.open(d20);
  await page.getByRole("button", { name: "tabletop" }).click();
  await ask(page, "Publish…", "Publish");
  await expect(page.getByRole("status")).toContainText("The realm now runs");
  const published = await activeDigest(realm);

  // At +5 against AC 15, 10 faces hit for 1d8+3, and one for 2d8+3, of which at most 16 count.
  await expect(figure(page, "Mean HP left")).toHaveText(["Mean HP left", "11.66", "11.66"]);
  await edit(page, "ac: 13", "ac: 22");
  await expect(figure(page, "Mean HP left")).toHaveText(["Mean HP left", "15.03", "11.66"]);
  await expect(page.getByRole("columnheader", { name: "Exact" }).first()).toBeVisible();
  await page.reload();
  await expect(figure(page, "Mean HP left")).toHaveText(["Mean HP left", "15.03", "11.66"]);
  await page.getByLabel("Context").fill("disadvantage");
  await expect(figure(page, "Mean HP left").nth(1)).toHaveText("15.91");
  expect(await activeDigest(realm)).toBe(published);

  const zip = await downloaded(page, () => button(page, "Download").click());
  expect(new TextDecoder().decode(unzipSync(zip)["pack.yaml"])).toContain("ac: 22");
  await ask(page, "Discard…", "Discard");
  await page.reload();
  await expect(button(page, "Copy the active pack")).toBeVisible();
});

test("a mistake in a rule is marked, and a failed case leads to its line", async ({
  page,
  realm,
}) => {
  await realm.open(`${d20}&file=attack.lua&tab=Cases`);
  await page.getByRole("button", { name: "tabletop" }).click();
  await expect(panel(page, "Results")).toContainText(/\d+ cases passed/);
  await edit(page, "user.to_hit", "user.to_hat");
  await expect(panel(page, "Files")).toContainText(/attack\.lua:30.*to_hat/);
  await expect(page.locator(".cm-lintRange-error")).toBeVisible();
  await expect(button(page, "Publish…")).toBeDisabled();
  await edit(page, "user.to_hat", "user.to_hit + 1");
  await expect(panel(page, "Results")).toContainText(/\d+ of \d+ cases failed/);
  await page.getByRole("button", { name: "rules.cases:9" }).click();
  await expect(page.getByRole("textbox", { name: "rules.cases" })).toBeFocused();
});

test("a change inside a rule shows in the review, and an endless rule says so", async ({
  page,
  realm,
}) => {
  await realm.open(
    "lab?attacker=ember_adept&defender=briar_hulk&play=ability:flame_wave&file=abilities.lua",
  );
  await button(page, "Copy the active pack").click();
  await edit(page, 'apply(target, "smouldering")', "damage(target, 4)");
  await button(page, "Publish…").click();
  await expect(page.getByRole("row", { name: "flame_wave" }).first()).toContainText(
    /HP left.* → .*HP left/,
  );
  await button(page, "Cancel").click();
  await edit(page, "damage(target, 4)", "while true do end");
  await expect(page.getByRole("alert")).toContainText("The rule does not end");
  await expect(page.getByRole("row", { name: "Mean HP left" })).toBeVisible();
  await button(page, "Publish…").click();
  await expect(page.getByRole("dialog")).toContainText("→ the rule does not end");
});

test("a fight goes step by step, under own rules and under the built-in ones", async ({
  page,
  realm,
}) => {
  const steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  await realm.open(
    "lab?attacker=ember_adept&defender=briar_hulk&play=ability:flame_wave&tab=Fight",
  );
  await button(page, "Copy the active pack").click();
  const adept = page.getByRole("form", { name: "ember_adept" });
  await button(adept, "Act").click();
  await expect(steps).toContainText(["Rolled 2d6 for flames"]);
  await expect(page.getByRole("form", { name: "briar_hulk" })).toContainText(
    /\d+ \/ 45 HP.*smouldering/,
  );
  await button(adept, "Act").click();
  await expect(page.getByRole("alert")).toContainText("flame_wave");
  await adept.getByLabel("Uses").selectOption("raise_barrier");
  await button(adept, "Act").click();
  await expect(adept).toContainText(/barrier \d+/);

  await realm.open("lab?attacker=hero&defender=goblin&play=attack&tab=Fight");
  await button(page.getByRole("form", { name: "hero" }), "Act").click();
  await expect(steps).toContainText([/hero: (miss|hit for \d+)/]);
});

test("every template opens on odds", async ({ page, realm }) => {
  await realm.open("lab");
  for (const { name } of (await realm.api.lab.listTemplates({})).templates) {
    await page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
    await expect(panel(page, "Results").locator("canvas").first(), name).toBeVisible();
    await expect(page.getByRole("alert"), name).toHaveCount(0);
    await ask(page, "Discard…", "Discard");
  }
});

test("a reader may use the lab and compare packs, but not switch them", async ({ page, realm }) => {
  const first = await activeDigest(realm);
  await realm.api.realms.pushPack({ pack: { name: "bare" }, activate: false });
  await realm.openAs("READ", "packs");
  await expect(panel(page, "Versions").getByRole("button")).toHaveText(["Download", "Download"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("link", { name: "Lab" }).click();
  await page.getByRole("button", { name: "tabletop" }).click();
  await button(page, "Compare…").click();
  await expect(page.getByRole("dialog")).toContainText(
    /changes from the active pack.*Only an admin can publish/s,
  );
  await expect(button(page, "Publish")).toBeDisabled();
  expect(await activeDigest(realm)).toBe(first);
});
