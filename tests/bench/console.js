// Times the console in Chromium, from a key or a click to the frame that shows its result.
//
// Usage: console.js URL REALM, where `arbiter bench` has filled the realm.

import { chromium } from "@playwright/test";
import { edit } from "../console/fixtures.js";
import config from "../console/playwright.config.js";

const [url, realm] = process.argv.slice(2);
const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage();
const open = (view) => page.goto(`${url}/console/#/${realm}/${view}`);

/** Prints the median and the slowest of 20 tries. Each is over once `selector` has a new text. */
async function measure(name, selector, prepare, act) {
  const times = [];
  for (let i = 10; i < 30; i++) {
    await prepare(i);
    await page.evaluate((selector) => {
      const text = () => document.querySelector(selector)?.textContent;
      const before = text();
      let start;
      for (const type of ["input", "hashchange"])
        addEventListener(type, () => (start ??= performance.now()), { capture: true, once: true });
      window.took = new Promise((resolve, reject) => {
        setTimeout(reject, 30_000, new Error(`${selector} did not change`));
        const look = () =>
          text() && text() !== before
            ? resolve(performance.now() - start)
            : requestAnimationFrame(look);
        look();
      });
    }, selector);
    await act(i);
    times.push(await page.evaluate(() => window.took));
  }
  const [median, slowest] = [times.sort((a, b) => a - b)[10], times[19]].map(Math.round);
  console.log(
    `${`console: ${name}`.padEnd(44)} ${`${median} ms`.padStart(10)}  slowest of 20: ${slowest} ms`,
  );
}

try {
  await open("lab?attacker=cutpurse&defender=toll_bandit&play=ability:attack");
  await page.getByRole("button", { name: "tabletop" }).click();
  await edit(page, "ac: 13", "ac: 10");
  await page.getByRole("cell", { name: "10.53" }).waitFor();
  await measure(
    "a d20 attack's odds, after a key",
    "td b",
    () => page.keyboard.press("Shift+ArrowLeft"),
    (i) => page.keyboard.insertText(String((i + 1) % 10)),
  );

  const away = async () => {
    await open("nowhere");
    await page.getByText("There is no such screen").waitFor();
  };
  await measure("players", "tbody", away, () => open("players"));
  await measure("a search for a player", "tbody", away, (i) => open(`players?q=p000${i}`));
  await measure("a timeline", ".entries", away, (i) => open(`players/p000001${i}?tab=Timeline`));
  await measure("the journal", ".entries", away, () => open("journal"));
  await measure("the economy", "[aria-label='By cause']", away, () =>
    open("economy?good=xp:melee"),
  );
} finally {
  await browser.close();
}
