import type { VNode } from "preact";
import { Input, submitted } from "../parts/fields";

export function SignIn({
  refused,
  onKey,
}: {
  refused: boolean;
  onKey: (secret: string) => void;
}): VNode {
  return (
    <main class="alone">
      <form class="panel stack" onSubmit={(event) => onKey(submitted(event)("key").trim())}>
        <h1 class="brand">
          <img src="icon.svg" alt="" /> Arbiter
        </h1>
        <Input
          label="Key"
          name="key"
          type="password"
          required
          autofocus
          pattern="\s*[!-~]+\s*"
          placeholder="arb_…"
        />
        {refused && (
          <p class="banner bad" role="alert">
            That key is mistyped or revoked.
          </p>
        )}
        <button class="primary">Sign in</button>
        <p class="quiet">
          Ask an admin for a key. The first is made on the server, with{" "}
          <code>arbiter keys create --role admin --all-realms</code>. It is kept until you close
          this tab.
        </p>
      </form>
    </main>
  );
}
