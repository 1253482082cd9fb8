import { stored, archetype } from "arbiter-client";
import { ask, button, expect, panel, test } from "./fixtures.js";
import { startServer } from "./server.js";

const screens = ["Overview", "Players", "Journal", "Economy", "Packs", "Lab", "Access"];

test("an empty server offers a sample world, and says when it has gone", async ({ page }) => {
  const server = await startServer();
  try {
    await page.goto(server.url);
    await button(page, "Create a sample world").click();
    await expect(page.getByRole("heading", { name: "A sample world" })).toBeVisible();
    await expect(panel(page, "Happening now").getByRole("listitem")).toHaveCount(12);
    await page.getByRole("link", { name: "Economy" }).click();
    await expect(panel(page, "By cause")).toContainText("loot");
    await expect(panel(page, "Leaderboard").getByRole("link")).toHaveCount(10);
  } finally {
    await server.stop();
  }
  await page.getByRole("link", { name: "Players" }).click();
  await expect(page.getByRole("alert").first()).toContainText("The server does not answer");
});

test("the overview shows health, the pack, and play as it happens", async ({ page, realm }) => {
  await realm.open("overview");
  await expect(panel(page, "Health")).toContainText("ready");
  await expect(panel(page, "Active pack")).toContainText("starter");
  await expect(panel(page, "Realms").getByRole("link", { name: "default" })).toBeVisible();
  await realm.api.combat.resolveAttack({ attacker: stored("ada"), defender: archetype("dummy") });
  await expect(panel(page, "Happening now").getByRole("listitem").first()).toContainText(
    "ResolveAttack",
  );
});

test("a key for one realm sees no other", async ({ page, realm, guarded }) => {
  await realm.openAs("READ", "overview");
  await expect(panel(page, "Realms").getByRole("link")).toHaveText([realm.id]);
  await page.goto(`${guarded.url}/console/#/default/players`);
  await expect(page.getByRole("alert")).toContainText("opens only the realm");
  await page.getByRole("link", { name: "Go to the first realm" }).click();
  await expect(page).toHaveURL(new RegExp(`#/${realm.id}/overview`));
});

test("a wrong key is refused, and a revoked one signs out", async ({ page, realm }) => {
  const { keyId } = await realm.openAs("READ", "players");
  await realm.api.keys.revokeKey({ keyId });
  await expect(page.getByRole("alert")).toHaveText("That key is mistyped or revoked.");
  await page.getByLabel("Key", { exact: true }).fill("arb_nonsense");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toHaveText("That key is mistyped or revoked.");
});

test("users' text stays text", async ({ page, realm }) => {
  const text = `<img src=x onerror="alert(1)">/?#%+&é`;
  await realm.api.progression.createProfile({ profileId: text, archetype: "hero" });
  await realm.open("players");
  await page.getByRole("link", { name: text }).click();
  await ask(page, "Freeze…", "Freeze", { Reason: text });
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(text);
  await expect(page.getByText(`Frozen: ${text}`)).toBeVisible();
  await realm.open("access");
  await expect(panel(page, "Staff log").getByText(text, { exact: true })).toHaveCount(2);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a grant takes only the keyboard", async ({ page, realm }) => {
  const tabTo = async (target) => {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    throw new Error("Tab does not reach it");
  };
  await realm.open("players");
  await tabTo(page.getByRole("link", { name: "bran" }));
  await page.keyboard.press("Enter");
  await tabTo(button(page, "Grant items…"));
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Item", { exact: true })).toBeFocused();
  await page.keyboard.type("garnet");
  await tabTo(page.getByLabel("Reason"));
  await page.keyboard.type("ticket 1\n");
  await expect(panel(page, "Bag")).toContainText("garnet");
  await expect(button(page, "Grant items…")).toBeFocused();
});

test("no screen is wider than a phone", async ({ page, realm }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await realm.open("overview");
  for (const name of screens) {
    await page.getByRole("navigation").getByRole("link", { name }).click();
    await expect(page).toHaveTitle(new RegExp(name));
    await expect(page.locator(".spinner")).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
  }
});

test("the theme follows the system until one is chosen", async ({ page, realm }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await realm.open("overview");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(18, 20, 25)");
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(245, 246, 248)");
});

test("a page has a strict policy, and the console can be switched off", async ({
  request,
  server,
}) => {
  const policy = (await request.get(`${server.url}/console/`)).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'none'; script-src 'self';");
  expect(policy).not.toContain("unsafe");

  const off = await startServer("--database-url", server.databaseUrl, "--no-console");
  try {
    expect((await request.get(`${off.url}/console/`)).status()).toBe(404);
    const fromPage = (url, origin) =>
      request.post(`${url}/arbiter.v1.RealmService/GetRealm`, { data: {}, headers: { origin } });
    expect((await fromPage(off.url, off.url)).status()).toBe(403);
    expect((await fromPage(server.url, off.url)).status()).toBe(403);
    expect((await fromPage(server.url, server.url)).status()).toBe(200);
  } finally {
    await off.stop();
  }
});

test("beyond loopback the console needs a key, even where programs do not", async ({
  page,
  server,
}) => {
  const open = await startServer(
    "--database-url",
    server.databaseUrl,
    "--http=0.0.0.0:0",
    "--insecure",
  );
  try {
    expect((await open.client().realms.getRealm({})).realm.realmId).toBe("default");
    await page.goto(open.url);
    await expect(button(page, "Sign in")).toBeVisible();
  } finally {
    await open.stop();
  }
});
