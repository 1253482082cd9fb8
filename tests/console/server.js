// The real binary, on loopback unless its options say otherwise.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { Arbiter } from "arbiter-client";

export const binary = process.env.ARBITER_BINARY ?? "bazel-bin/arbiter";

/** With no database among the options, it has a private one. */
export async function startServer(...options) {
  const dataDir = mkdtempSync("/tmp/arbiter-");
  chmodSync(dataDir, 0o755);
  if (!options.includes("--database-url")) options.push("--data-dir", dataDir);
  const free = "127.0.0.1:0";
  const child = spawn(binary, ["serve", "--log-format=json", ...options], {
    env: { ...process.env, ARBITER_LISTEN: free, ARBITER_HTTP: free, ARBITER_METRICS: "off" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  const log = [];
  for await (const line of createInterface(child.stderr)) {
    log.push(line);
    if (!line.includes('"event":"serving"')) continue;
    child.stderr.resume();
    const { http, grpc } = JSON.parse(line);
    const url = `http://127.0.0.1:${http.split(":").at(-1)}`;
    return {
      url,
      grpc,
      databaseUrl: `postgresql://arbiter@/postgres?host=${dataDir}/postgres`,
      client: (realm) => new Arbiter({ url, realm }),
      async stop() {
        child.kill();
        await exited;
        rmSync(dataDir, { recursive: true, force: true });
      },
    };
  }
  throw new Error(`the server did not start:\n${log.join("\n")}`);
}
