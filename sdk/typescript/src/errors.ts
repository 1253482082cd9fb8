import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  type BadRequest,
  BadRequestSchema,
  type ErrorInfo,
  ErrorInfoSchema,
  type RetryInfo,
  RetryInfoSchema,
  type Status,
} from "./gen/index.js";

export { Code };

interface Details {
  info?: ErrorInfo;
  retry?: RetryInfo;
  bad?: BadRequest;
}

/** Why a call failed, or why a command in a batch was refused. Branch on `reason`. */
export class ArbiterError extends Error {
  override readonly name = "ArbiterError";
  /** Such as "OUT_OF_AMMO". Empty if no answer came from Arbiter. */
  readonly reason: string;
  /** Such as `range_cm`. */
  readonly facts: Record<string, string>;
  /** The field at fault, if the error names one. */
  readonly field: string | undefined;
  /** How long until the rules would allow it, if that is known. */
  readonly retryDelayMs: number | undefined;
  /** The id under which the call was sent, which may be one that the SDK made. */
  requestId = "";

  private constructor(
    readonly code: Code,
    message: string,
    { info, retry, bad }: Details,
  ) {
    super(message);
    this.reason = info?.reason ?? "";
    this.facts = info?.metadata ?? {};
    this.field = bad?.fieldViolations[0]?.field;
    const delay = retry?.retryDelay;
    this.retryDelayMs = delay && 1000 * Number(delay.seconds) + delay.nanos / 1e6;
  }

  /** From whatever a call threw. */
  static from(thrown: unknown): ArbiterError {
    if (thrown instanceof ArbiterError) return thrown;
    const error = ConnectError.from(thrown);
    const [info] = error.findDetails(ErrorInfoSchema);
    // Connect has no code for a connection that failed.
    const code = info === undefined && error.code === Code.Unknown ? Code.Unavailable : error.code;
    return new ArbiterError(code, error.rawMessage, {
      info,
      retry: error.findDetails(RetryInfoSchema)[0],
      bad: error.findDetails(BadRequestSchema)[0],
    });
  }

  /** For a request that could not be sent. */
  static invalid(message: string): ArbiterError {
    return new ArbiterError(Code.InvalidArgument, message, {});
  }

  /** From a refusal inside a reply. */
  static fromStatus({ code, message, details }: Status): ArbiterError {
    return new ArbiterError(code, message, {
      info: details.map((each) => anyUnpack(each, ErrorInfoSchema)).find(Boolean),
      retry: details.map((each) => anyUnpack(each, RetryInfoSchema)).find(Boolean),
      bad: details.map((each) => anyUnpack(each, BadRequestSchema)).find(Boolean),
    });
  }

  /** No answer was reached, or it was lost. The same request may be sent again, with the same id. */
  get unanswered(): boolean {
    const lost = [Code.Unavailable, Code.DeadlineExceeded, Code.Canceled];
    return lost.includes(this.code) || this.reason === "OVERLOADED";
  }
}
