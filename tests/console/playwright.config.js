import { execFileSync } from "node:child_process";

export default {
  testMatch: "*_test.js",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  outputDir: process.env.TEST_UNDECLARED_OUTPUTS_DIR ?? "/tmp/arbiter-console-test",
  reporter: [
    ["list"],
    ...(process.env.XML_OUTPUT_FILE
      ? [["junit", { outputFile: process.env.XML_OUTPUT_FILE }]]
      : []),
  ],
  use: {
    viewport: { width: 1280, height: 800 },
    locale: "en-US",
    timezoneId: "Asia/Tokyo",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
      ],
    },
  },
};
