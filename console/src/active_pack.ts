import type { Pack } from "arbiter-client";
import { useMemo } from "preact/hooks";
import { useLoad } from "./load";
import { useSession } from "./session";

let latest: { digest: string; pack: Pack | undefined } | undefined;

/** For the ids to choose from. It is fetched once, since it may be large. */
export function useActivePack(): Pack | undefined {
  const { arbiter, realm } = useSession();
  const digest = realm.packDigest;
  return useLoad(
    async (options) => {
      if (latest?.digest !== digest) {
        latest = { digest, pack: (await arbiter.realms.getPack({ digest }, options)).pack };
      }
      return latest.pack;
    },
    [digest],
  ).value;
}

/** By id, for those that have one. */
export function useItemNames(): Map<string, string> {
  const pack = useActivePack();
  return useMemo(
    () => new Map(pack?.items.flatMap(({ id, name }) => (name ? [[id, name]] : []))),
    [pack],
  );
}
