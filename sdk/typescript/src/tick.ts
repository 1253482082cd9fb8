import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Client } from "@connectrpc/connect";
import { ArbiterError } from "./errors.js";
import {
  type BatchCommand,
  BatchCommandSchema,
  type BatchResult,
  type CombatService,
  type ResolveBatchRequestSchema,
} from "./gen/index.js";
import { newRequestId } from "./retries.js";
import { snapshot } from "./snapshot.js";

type Command = NonNullable<MessageInitShape<typeof BatchCommandSchema>["command"]>;
type Name = NonNullable<Command["case"]>;
type RequestOf<N extends Name> = Extract<Command, { case: N }>["value"];
type ReplyOf<N extends Name> = Extract<BatchResult["result"], { case: N }>["value"];

export type TickOptions = Pick<
  MessageInitShape<typeof ResolveBatchRequestSchema>,
  "requestId" | "time" | "allOrNothing"
>;

/** The answer to one command, once its tick has been sent. */
export interface Pending<Reply> {
  /** Throws the command's `ArbiterError` if it was refused. */
  get(): Reply;
}

/**
 * Gathers up to 1,000 commands, which then run in order, in one commit.
 *
 *     const tick = arbiter.tick();
 *     const swing = tick.add("resolveAttack", { attacker: stored("ada"), defender: archetype("goblin") });
 *     await tick.send();
 *     show(swing.get().strikes);
 */
export class Tick {
  private readonly commands: BatchCommand[] = [];
  private readonly options: TickOptions;
  private results: BatchResult[] = [];

  constructor(
    private readonly combat: Client<typeof CombatService>,
    options: TickOptions,
  ) {
    this.options = { ...options, requestId: options.requestId || newRequestId() };
  }

  add<N extends Name>(name: N, request: RequestOf<N>): Pending<ReplyOf<N>> {
    const index =
      this.commands.push(
        snapshot(BatchCommandSchema, { command: { case: name, value: request } as Command }),
      ) - 1;
    return {
      get: () => {
        const result = this.results[index]?.result;
        if (result === undefined) throw new Error("the tick has not been sent");
        if (result.case === "error") throw ArbiterError.fromStatus(result.value);
        return result.value as ReplyOf<N>;
      },
    };
  }

  /** If it fails, it may be sent again: it keeps its id. */
  async send(): Promise<void> {
    if (this.commands.length === 0) return;
    const reply = await this.combat.resolveBatch({ ...this.options, commands: this.commands });
    this.results = reply.results;
  }
}
