// Each test has a realm of its own, with two players, and a page that may do nothing amiss.

import { readFileSync } from "node:fs";
import { expect, test as base } from "@playwright/test";
import { Role } from "arbiter-client";
import { startServer } from "./server.js";

export { expect };

let realms = 0;

export const test = base.extend({
  server: [
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],

  /** A second replica, which needs keys. */
  guarded: [
    async ({ server }, use) => {
      const guarded = await startServer("--database-url", server.databaseUrl, "--require-keys");
      await use(guarded);
      await guarded.stop();
    },
    { scope: "worker" },
  ],

  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
    page.on(
      "request",
      (request) =>
        /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },

  realm: async ({ server, guarded, page }, use) => {
    const id = `realm-${++realms}`;
    const api = server.client(id);
    await api.realms.createRealm({ realmId: id });
    for (const profileId of ["ada", "bran"])
      await api.progression.createProfile({ profileId, archetype: "hero" });
    await use({
      id,
      api,
      profile: async (profileId) => (await api.progression.getProfile({ profileId })).profile,
      open: (view) => page.goto(`${server.url}/console/#/${id}/${view}`),
      /** Signs in with a new key of the role, and gives that key. */
      async openAs(role, view) {
        const { key, secret } = await api.keys.createKey({
          role: Role[role],
          displayName: `the ${role} desk`,
        });
        await page.goto(`${guarded.url}/console/#/${id}/${view}`);
        await page.getByLabel("Key", { exact: true }).fill(secret);
        await page.keyboard.press("Enter");
        await expect(page.getByRole("navigation")).toBeVisible();
        return key;
      },
    });
  },
});

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const panel = (page, name) => page.getByRole("region", { name, exact: true });

/** Opens a dialog, fills it in, and confirms it. */
export async function ask(page, opener, verb, fields = {}) {
  await button(page, opener).click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  await button(dialog, verb).click();
}

/** The bytes of the file that `act` has the page save. */
export async function downloaded(page, act) {
  const download = page.waitForEvent("download");
  await act();
  return readFileSync(await (await download).path());
}

/** Replaces the first `text` in the lab's editor, by its own search. */
export async function edit(page, text, replacement) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Control+f");
  await page.getByPlaceholder("Find").fill("");
  await page.getByPlaceholder("Find").pressSequentially(text);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.insertText(replacement);
}
