import type { DescService, MessageInitShape } from "@bufbuild/protobuf";
import { type CallOptions, type Client, createClient, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ArbiterError } from "./errors.js";
import * as api from "./gen/index.js";
import { registry } from "./registry.js";
import { defaultPolicy, type RetryPolicy, timerMs, Tries, withRequestId } from "./retries.js";
import { snapshot } from "./snapshot.js";
import { Tick, type TickOptions } from "./tick.js";

export interface ArbiterOptions extends Partial<RetryPolicy> {
  /** Of the HTTP port. Default: "http://127.0.0.1:8080". */
  url?: string;
  /** Default: the key's realm, or else "default". */
  realm?: string;
  /** A key's secret. */
  key?: string;
  /** Speak JSON, which is easier to read on the wire, in place of protobuf's binary format. */
  json?: boolean;
}

type OpenStream = (request: never, options?: CallOptions) => AsyncIterable<unknown>;

// Connect leaves a call open when its reader leaves the loop, and an AutoAttack would swing on.
function hangingUp(open: OpenStream): OpenStream {
  return async function* (request, options = {}) {
    const hangUp = new AbortController();
    const abort = () => hangUp.abort();
    options.signal?.addEventListener("abort", abort);
    if (options.signal?.aborted) abort();
    try {
      yield* open(request, { ...options, signal: hangUp.signal });
    } catch (thrown) {
      throw ArbiterError.from(thrown);
    } finally {
      options.signal?.removeEventListener("abort", abort);
      abort();
    }
  };
}

function clientOf<Service extends DescService>(
  service: Service,
  transport: Transport,
): Client<Service> {
  const client = createClient(service, transport);
  const streams = client as Record<string, OpenStream>;
  for (const { methodKind, localName } of service.methods) {
    const open = streams[localName];
    if (methodKind !== "unary" && open) streams[localName] = hangingUp(open);
  }
  return client;
}

function transportFor(options: ArbiterOptions, policy: RetryPolicy): Transport {
  const { url = "http://127.0.0.1:8080", key = "" } = options;
  if (!/^https?:\/\//.test(url)) throw new TypeError("the url must begin with http:// or https://");
  // Or the error of fetch would quote it.
  if (/[^!-~]/.test(key.trim())) throw new TypeError("the key has a character that no key has");
  const plain = createConnectTransport({
    baseUrl: url,
    useBinaryFormat: !options.json,
    jsonOptions: { registry },
    interceptors: [
      (next) => (request) => {
        if (options.realm) request.header.set("arbiter-realm", options.realm);
        if (key) request.header.set("authorization", `Bearer ${key.trim()}`);
        return next(request);
      },
    ],
  });
  return {
    async unary(method, signal, deadlineMs = policy.deadlineMs, header, input) {
      const request = snapshot(method.input, withRequestId(method, input)) as typeof input;
      const { requestId = "" } = request as { requestId?: string };
      return await new Tries({ ...policy, deadlineMs }, signal).call(method, (timeoutMs) =>
        plain.unary(method, signal, timeoutMs, header, request).catch((thrown: unknown) => {
          throw Object.assign(ArbiterError.from(thrown), { requestId });
        }),
      );
    },
    stream: (...call) => plain.stream(...call),
  };
}

/**
 * A client of one realm. Each call gets a request id, and is sent again until it has an answer or
 * its deadline passes. Every failure is an `ArbiterError`.
 */
export class Arbiter {
  readonly abilities: Client<typeof api.AbilityService>;
  readonly balance: Client<typeof api.BalanceService>;
  readonly combat: Client<typeof api.CombatService>;
  readonly death: Client<typeof api.DeathService>;
  readonly dungeon: Client<typeof api.DungeonService>;
  readonly journal: Client<typeof api.JournalService>;
  readonly keys: Client<typeof api.KeyService>;
  readonly lab: Client<typeof api.LabService>;
  readonly party: Client<typeof api.PartyService>;
  readonly progression: Client<typeof api.ProgressionService>;
  readonly realms: Client<typeof api.RealmService>;
  readonly server: Client<typeof api.ServerService>;
  readonly support: Client<typeof api.SupportService>;
  readonly venture: Client<typeof api.VentureService>;

  private readonly policy: RetryPolicy;

  constructor(options: ArbiterOptions = {}) {
    this.policy = {
      deadlineMs: options.deadlineMs ?? defaultPolicy.deadlineMs,
      tryTimeoutMs: options.tryTimeoutMs ?? defaultPolicy.tryTimeoutMs,
      maxTries: options.maxTries ?? defaultPolicy.maxTries,
    };
    const transport = transportFor(options, this.policy);
    const of = <Service extends DescService>(service: Service) => clientOf(service, transport);
    this.abilities = of(api.AbilityService);
    this.balance = of(api.BalanceService);
    this.combat = of(api.CombatService);
    this.death = of(api.DeathService);
    this.dungeon = of(api.DungeonService);
    this.journal = of(api.JournalService);
    this.keys = of(api.KeyService);
    this.lab = of(api.LabService);
    this.party = of(api.PartyService);
    this.progression = of(api.ProgressionService);
    this.realms = of(api.RealmService);
    this.server = of(api.ServerService);
    this.support = of(api.SupportService);
    this.venture = of(api.VentureService);
  }

  tick(options: TickOptions = {}): Tick {
    return new Tick(this.combat, options);
  }

  /**
   * Follows the journal, and after a lost connection goes on from where it was. Keep a message's
   * `cursor` to do the same after a restart of your own.
   */
  async *watch(
    { start }: MessageInitShape<typeof api.WatchEntriesRequestSchema> = {},
    signal?: AbortSignal,
  ): AsyncGenerator<{ entry: api.JournalEntry; cursor: string }> {
    // Nothing tells a quiet realm from a dead connection, so each is replaced after a while.
    const leaseMs = timerMs(Math.min(this.policy.deadlineMs, 4 * this.policy.tryTimeoutMs));
    let tries: Tries | undefined = new Tries(this.policy, signal);
    while (!signal?.aborted) {
      const lease = new AbortController();
      const end = () => lease.abort();
      const timer = setTimeout(end, leaseMs);
      signal?.addEventListener("abort", end);
      try {
        for await (const { entry, cursor } of this.journal.watchEntries({ start }, lease)) {
          start = { case: "cursor", value: cursor };
          tries = undefined;
          if (entry) yield { entry, cursor };
        }
      } catch (thrown) {
        const error = ArbiterError.from(thrown);
        if (signal?.aborted) return;
        if (error.reason !== "" && !error.unanswered) throw error;
        await (tries ??= new Tries(this.policy, signal)).after(error);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", end);
      }
    }
  }
}
