// Finds out who the user is and which realm they are in, before any screen is shown.

import { Code } from "arbiter-client";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useLoad } from "./load";
import { Failure, Spinner } from "./parts/states";
import { amend, useRoute } from "./route";
import { SignIn } from "./screens/sign_in";
import { connect, EpochContext, secret, type Session, SessionContext } from "./session";
import { Shell } from "./shell";

export function App(): VNode {
  const route = useRoute();
  const [epoch, setEpoch] = useState(0);
  const [notice, setNotice] = useState("");
  const key = secret.get();
  const arbiter = useMemo(() => connect(route.realm), [route.realm, key]);

  const server = useLoad(
    async (options) => ({ arbiter, reply: await arbiter.server.getServer({}, options) }),
    [arbiter, epoch],
    { everyMs: 5000 },
  );
  const realm = useLoad(
    async (options) => ({ arbiter, reply: (await arbiter.realms.getRealm({}, options)).realm }),
    [arbiter, epoch],
    { everyMs: 5000 },
  );
  const realmId = realm.value?.arbiter === arbiter ? realm.value.reply?.realmId : undefined;
  useEffect(() => {
    if (route.realm === "" && realmId) amend({ realm: realmId });
  }, [route.realm, realmId]);
  useEffect(() => {
    const timer = setTimeout(setNotice, 6000, "");
    return () => clearTimeout(timer);
  }, [notice, epoch]);

  const useKey = (value: string) => {
    secret.set(value);
    setNotice("");
    setEpoch(epoch + 1);
  };
  if (server.error?.code === Code.Unauthenticated) {
    return <SignIn refused={server.error.reason === "KEY_INVALID"} onKey={useKey} />;
  }
  // A server that has gone quiet leaves the screen as it is, with whatever is typed into it.
  const error = server.error ?? realm.error;
  const known = server.value?.arbiter === arbiter && route.realm === realmId;
  if (!known || !server.value || !realm.value?.reply || (error && !error.unanswered)) {
    return (
      <main class="alone">
        {error ? <Failure error={error} retry={() => setEpoch(epoch + 1)} /> : <Spinner />}
        {error && !error.unanswered && <a href="#/">Go to the first realm</a>}
      </main>
    );
  }

  const { reply } = server.value;
  const session: Session = {
    arbiter,
    server: reply,
    realm: realm.value.reply,
    may: (rpc) => reply.allowedRpcs.includes(rpc),
    done: (message) => {
      setNotice(message);
      setEpoch((last) => last + 1);
    },
  };
  return (
    <SessionContext.Provider value={session}>
      <EpochContext.Provider value={epoch}>
        <Shell key={realmId} route={route} trouble={error} onSignOut={() => useKey("")} />
        <div class="notice" role="status">
          {notice}
        </div>
      </EpochContext.Provider>
    </SessionContext.Provider>
  );
}
