import type { DescMethod } from "@bufbuild/protobuf";
import { v4 } from "uuid";
import { ArbiterError, Code } from "./errors.js";

export interface RetryPolicy {
  /** How long a call may take with all its tries. Default: 60,000. */
  deadlineMs: number;
  /** How long the first try may take. It doubles after each that times out. Default: 5,000. */
  tryTimeoutMs: number;
  /** Default: as many as fit. */
  maxTries: number;
}

export const defaultPolicy: RetryPolicy = {
  deadlineMs: 60_000,
  tryTimeoutMs: 5_000,
  maxTries: Infinity,
};

// These have no request id, and a second call would not give the first one's answer.
const unrepeatable = new Set(["CreateKey", "CreateRealm", "PushPack"]);

/** As a timer and a header can take it. */
export const timerMs = (ms: number): number => Math.min(Math.ceil(ms), 2 ** 31 - 1);

export function newRequestId(): string {
  return v4();
}

/** The request with an id of its own, if it needs one to be sent again. */
export function withRequestId<Request extends object>(
  method: DescMethod,
  request: Request,
): Request {
  const { requestId, proposalToken } = request as Record<string, unknown>;
  // A token stands in for the id, and the journal's requests name the entry to read.
  const needsOne = "requestId" in method.input.field && method.parent.name !== "JournalService";
  return needsOne && !requestId && !proposalToken
    ? { ...request, requestId: newRequestId() }
    : request;
}

/** Keeps the time of one call's tries. */
export class Tries {
  private readonly giveUp: number;
  private timeout: number;
  private failures = 0;

  constructor(
    private readonly policy: RetryPolicy,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.giveUp = Date.now() + policy.deadlineMs;
    this.timeout = policy.tryTimeoutMs;
  }

  /** Waits until the next try is due, or throws the error if there is to be none. */
  async after(error: ArbiterError): Promise<void> {
    const pause = Math.min(50 * 2 ** this.failures++, 2000) * (0.5 + Math.random() / 2);
    const spent = this.failures >= this.policy.maxTries || Date.now() + pause >= this.giveUp;
    if (spent || this.signal?.aborted) throw error;
    if (error.code === Code.DeadlineExceeded) this.timeout *= 2;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }

  async call<Reply>(
    method: DescMethod,
    send: (timeoutMs: number) => Promise<Reply>,
  ): Promise<Reply> {
    const repeatable = !unrepeatable.has(method.name);
    for (;;) {
      const left = Math.max(this.giveUp - Date.now(), 1);
      try {
        return await send(timerMs(repeatable ? Math.min(this.timeout, left) : left));
      } catch (thrown) {
        const error = ArbiterError.from(thrown);
        if (!(repeatable ? error.unanswered : error.reason === "OVERLOADED")) throw error;
        await this.after(error);
      }
    }
  }
}
