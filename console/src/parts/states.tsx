// What is shown while there is nothing else to show.

import type { ArbiterError } from "arbiter-client";
import type { ComponentChildren, VNode } from "preact";
import type { Loading, Paged } from "../load";

export function Spinner({ text = "Loading…" }: { text?: string }): VNode {
  return <p class="spinner">{text}</p>;
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Failure({ error, retry }: { error: ArbiterError; retry?: () => void }): VNode {
  const silent = error.reason === "" && /fetch|network|load failed/i.test(error.message);
  return (
    <div class="banner bad" role="alert">
      <span>
        {silent
          ? "The server does not answer. Check that it is running, and your connection."
          : error.message}
      </span>
      {retry && error.unanswered && <button onClick={retry}>Try again</button>}
    </div>
  );
}

export function Loaded<Value>(props: {
  from: Loading<Value>;
  children: (value: Value) => ComponentChildren;
}): VNode {
  const { value, error, busy, retry } = props.from;
  if (error) return <Failure error={error} retry={retry} />;
  if (value === undefined) return <Spinner />;
  return (
    <div class="loaded" aria-busy={busy}>
      {props.children(value)}
    </div>
  );
}

export function Listed<Item>(props: {
  from: Paged<Item>;
  empty: ComponentChildren;
  children: (items: Item[]) => ComponentChildren;
}): VNode {
  const { busy, more } = props.from;
  return (
    <Loaded from={props.from}>
      {({ items, catchingUp }) => (
        <>
          {catchingUp && (
            <p class="banner">The newest entries are still being indexed. Look again soon.</p>
          )}
          {items.length > 0 && props.children(items)}
          {items.length === 0 &&
            (busy ? <Spinner text="Searching…" /> : <Empty>{props.empty}</Empty>)}
          {more && items.length > 0 && (
            <button class="more" onClick={busy ? undefined : more}>
              {busy ? "Searching…" : "Show more"}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
