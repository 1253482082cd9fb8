import type { DescService, MessageInitShape } from "@bufbuild/protobuf";
import { type Client, createClient, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ArbiterError } from "./errors.js";
import * as api from "./gen/index.js";
import { registry } from "./registry.js";
import { defaultPolicy, type RetryPolicy, Tries, withRequestId } from "./retries.js";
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

async function* withTypedErrors<Message>(
  messages: AsyncIterable<Message>,
): AsyncGenerator<Message> {
  try {
    yield* messages;
  } catch (thrown) {
    throw ArbiterError.from(thrown);
  }
}

function transportFor(options: ArbiterOptions, policy: RetryPolicy): Transport {
  const plain = createConnectTransport({
    baseUrl: options.url ?? "http://127.0.0.1:8080",
    useBinaryFormat: !options.json,
    jsonOptions: { registry },
    interceptors: [
      (next) => (request) => {
        if (options.realm) request.header.set("arbiter-realm", options.realm);
        if (options.key) request.header.set("authorization", `Bearer ${options.key}`);
        return next(request);
      },
    ],
  });
  return {
    unary(method, signal, deadlineMs = policy.deadlineMs, header, input) {
      const request = withRequestId(method, input);
      return new Tries({ ...policy, deadlineMs }, signal).call(method, (timeoutMs) =>
        plain.unary(method, signal, timeoutMs, header, request),
      );
    },
    async stream(...call) {
      const reply = await plain.stream(...call).catch((thrown) => {
        throw ArbiterError.from(thrown);
      });
      return { ...reply, message: withTypedErrors(reply.message) };
    },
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
    const of = <Service extends DescService>(service: Service) => createClient(service, transport);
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
    // Connect leaves a call open when its reader leaves the loop.
    const hangUp = new AbortController();
    const abort = () => hangUp.abort();
    signal?.addEventListener("abort", abort);
    let tries: Tries | undefined;
    try {
      while (!signal?.aborted) {
        try {
          for await (const { entry, cursor } of this.journal.watchEntries({ start }, hangUp)) {
            start = { case: "cursor", value: cursor };
            tries = undefined;
            if (entry) yield { entry, cursor };
          }
        } catch (thrown) {
          const error = ArbiterError.from(thrown);
          if (signal?.aborted) return;
          if (error.reason !== "" && !error.unanswered) throw error;
          await (tries ??= new Tries(this.policy, signal)).after(error);
        }
      }
    } finally {
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }
}
