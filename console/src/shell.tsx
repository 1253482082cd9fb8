// The frame around every screen.

import { type ArbiterError, pages, type Realm, Role } from "arbiter-client";
import type { FunctionComponent, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Loading, useLoad } from "./load";
import { Select } from "./parts/fields";
import { Empty, Failure, Loaded } from "./parts/states";
import { go, href, type Route } from "./route";
import { Access } from "./screens/access";
import { Economy } from "./screens/economy";
import { Journal } from "./screens/journal";
import { Overview } from "./screens/overview";
import { Packs } from "./screens/packs";
import { Players } from "./screens/players";
import { useSession } from "./session";
import { chooseTheme, chosenTheme, themes } from "./theme";
import { words } from "./words";

export interface ScreenProps {
  route: Route;
  realms: Loading<Realm[]>;
}

// Its editor is half of the console's size.
function Lab({ route }: ScreenProps): VNode {
  const lab = useLoad(() => import("./lab/lab"), []);
  return <Loaded from={lab}>{({ Lab }) => <Lab route={route} />}</Loaded>;
}

const screens = new Map<string, FunctionComponent<ScreenProps>>([
  ["Overview", Overview],
  ["Players", Players],
  ["Journal", Journal],
  ["Economy", Economy],
  ["Packs", Packs],
  ["Lab", Lab],
  ["Access", Access],
]);

function useRealms(): Loading<Realm[]> {
  const { arbiter, realm, may } = useSession();
  return useLoad(async () => {
    if (!may("ListRealms")) return [realm];
    const all = [];
    for await (const page of pages(arbiter.realms.listRealms, { pageSize: 1000 })) {
      all.push(...page.realms);
    }
    return all;
  }, []);
}

export function Shell(props: {
  route: Route;
  trouble?: ArbiterError;
  onSignOut: () => void;
}): VNode {
  const { route, trouble, onSignOut } = props;
  const { realm, server } = useSession();
  const realms = useRealms();
  const main = useRef<HTMLElement>(null);
  const [title = "Not found", Screen] =
    [...screens].find(([name]) => words(name) === route.screen) ?? [];
  useEffect(() => {
    document.title = [route.id, title, realm.realmId, "Arbiter"].filter(Boolean).join(" · ");
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [route.screen, route.id]);

  return (
    <div class="shell">
      <header>
        <a class="brand" href={href({ screen: "overview" })}>
          <img src="icon.svg" alt="" /> Arbiter
        </a>
        <Select
          label="Realm"
          value={realm.realmId}
          choices={(realms.value ?? [realm]).map((each) => each.realmId)}
          onPick={(id) => go({ realm: id, screen: route.screen })}
        />
        <nav aria-label="Screens">
          {[...screens.keys()].map((name) => (
            <a href={href({ screen: words(name) })} aria-current={name === title && "page"}>
              {name}
            </a>
          ))}
        </nav>
        <div class="user">
          <Select
            label="Theme"
            defaultValue={chosenTheme()}
            choices={themes}
            onPick={chooseTheme}
          />
          {server.key && (
            <p>
              {server.key.displayName || server.key.keyId} · {words(Role[server.key.role])}{" "}
              <button class="link" onClick={onSignOut}>
                Sign out
              </button>
            </p>
          )}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {trouble && <Failure error={trouble} />}
        {Screen ? (
          <Screen key={route.id} route={route} realms={realms} />
        ) : (
          <Empty>There is no such screen. Choose one from the menu.</Empty>
        )}
      </main>
    </div>
  );
}
