// Hooks that fetch. Each cancels its call when that is outdated, and calls again after any change
// that the console makes.

import { ArbiterError } from "arbiter-client";
import { useContext, useEffect, useState } from "preact/hooks";
import { EpochContext } from "./session";

export interface Options {
  signal: AbortSignal;
}

export interface Loading<Value> {
  /** The latest that came. It stays while the next is on its way. */
  value?: Value;
  error?: ArbiterError;
  busy: boolean;
  retry: () => void;
}

const retryMs = 3000;

// What the console itself throws is a fault to tell the user of, and no lost connection.
function failureOf(thrown: unknown): ArbiterError {
  return thrown instanceof ArbiterError ? thrown : ArbiterError.invalid((thrown as Error).message);
}

type State<Value> = Omit<Loading<Value>, "retry">;

/** `load` may `show` parts of its value as it goes. With `everyMs`, it polls while the page is seen. */
export function useLoad<Value>(
  load: (options: Options, show: (part: Value) => void) => Promise<Value>,
  inputs: unknown[],
  { delayMs = 0, everyMs = 0 } = {},
): Loading<Value> {
  const [state, setState] = useState<State<Value>>({ busy: true });
  const [tries, setTries] = useState(0);
  const epoch = useContext(EpochContext);
  useEffect(() => {
    const outdated = new AbortController();
    const { signal } = outdated;
    const update = (next: State<Value>) => {
      if (!signal.aborted) setState((last) => ({ value: last.value, ...next }));
    };
    const run = () => {
      void load({ signal }, (value) => update({ value, busy: true }))
        .then(
          (value) => ({ value, busy: false }),
          (thrown) => ({ error: failureOf(thrown), busy: false }),
        )
        .then((next: State<Value>) => {
          update(next);
          poll(next.error?.unanswered ? retryMs : everyMs);
        });
    };
    const poll = (afterMs: number) => {
      if (afterMs === 0 || signal.aborted) return;
      timer = setTimeout(() => (document.hidden ? poll(afterMs) : run()), afterMs);
    };
    update({ busy: true });
    let timer = setTimeout(run, delayMs);
    return () => {
      outdated.abort();
      clearTimeout(timer);
    };
  }, [...inputs, tries, epoch]);
  return { ...state, retry: () => setTries(tries + 1) };
}

export interface Page<Item> {
  items: Item[];
  nextPageToken: string;
  catchingUp?: boolean;
}

export interface Paged<Item> extends Loading<Page<Item>> {
  /** Unset at the end of the list. */
  more?: () => void;
}

/** Reads pages until it has `step` items, and as many again at each `more`. */
export function usePages<Item>(
  list: (pageToken: string, options: Options) => Promise<Page<Item>>,
  inputs: unknown[],
  { step = 50, delayMs = 0 } = {},
): Paged<Item> {
  const key = JSON.stringify([inputs, useContext(EpochContext)]);
  const [asked, setAsked] = useState<{ key: string; after: Page<Item> }>();
  const after = asked?.key === key ? asked.after : undefined;
  const loading = useLoad<Page<Item>>(
    async (options, show) => {
      let all = after ?? { items: [], nextPageToken: "" };
      const wanted = all.items.length + step;
      do {
        const page = await list(all.nextPageToken, options);
        all = { ...page, items: [...all.items, ...page.items] };
        show(all);
      } while (all.nextPageToken !== "" && all.items.length < wanted);
      return all;
    },
    [key, after],
    { delayMs },
  );
  const { value } = loading;
  return {
    ...loading,
    more: value?.nextPageToken ? () => setAsked({ key, after: value }) : undefined,
  };
}

export interface Action {
  busy: boolean;
  error?: ArbiterError;
  run: (work: () => Promise<void>) => void;
}

/** For work that the user starts. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const run = (work: () => Promise<void>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (thrown) => setState({ busy: false, error: failureOf(thrown) }),
    );
  };
  return { ...state, run };
}
