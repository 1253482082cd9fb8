// A view's address: #/REALM/SCREEN/ID?NAME=VALUE

import { useEffect, useState } from "preact/hooks";

export type Params = Record<string, string | undefined>;

export interface Route {
  /** Empty until one is chosen. */
  realm: string;
  screen: string;
  /** The player or the pack that the screen shows, if any. */
  id: string;
  params: Params;
}

// A browser undoes some of a pasted address's escapes, and this reads what is left of them.
const unescaped = (text: string): string => new URLSearchParams(`x=${text}`).get("x") ?? "";

function current(): Route {
  const [path = "", query] = location.hash.slice(2).split("?");
  const [realm = "", screen = "", id = ""] = path.split("/").map(unescaped);
  const params = Object.fromEntries(new URLSearchParams(query));
  return { realm, screen: screen || "overview", id, params };
}

export function href({ realm = current().realm, screen, id, params = {} }: Partial<Route>): string {
  const path = [realm, screen, id].flatMap((part) => (part ? encodeURIComponent(part) : []));
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#/${path.join("/")}${given.length > 0 ? `?${String(new URLSearchParams(given))}` : ""}`;
}

export function go(route: Partial<Route>): void {
  location.hash = href(route);
}

/** Changes the address of this view, with no new step in the history. */
export function amend(change: Partial<Route>): void {
  const route = current();
  const params = { ...route.params, ...change.params };
  history.replaceState(null, "", href({ ...route, ...change, params }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
