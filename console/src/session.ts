import { Arbiter, type GetServerResponse, type Realm } from "arbiter-client";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What every screen works with. */
export interface Session {
  arbiter: Arbiter;
  server: GetServerResponse;
  realm: Realm;
  /** Whether the key may call this RPC. */
  may: (rpc: string) => boolean;
  /** Tells the user that something is done, and reloads all that is shown. */
  done: (message: string) => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);
/** Rises with each change that the console makes. */
export const EpochContext = createContext(0);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (session === undefined) throw new Error("a screen is shown outside a session");
  return session;
}

/** The key's secret lasts as long as the tab, and is never in an address. */
export const secret = {
  get: (): string => sessionStorage.getItem("key") ?? "",
  set: (value: string): void => sessionStorage.setItem("key", value),
};

export function connect(realm: string): Arbiter {
  // A person would rather hear of trouble than wait it out, but an erasure takes long.
  const patience = { maxTries: 2, tryTimeoutMs: 3_600_000, deadlineMs: 3_600_000 };
  return new Arbiter({
    url: new URL("..", location.href).href,
    realm,
    key: secret.get(),
    ...patience,
  });
}
