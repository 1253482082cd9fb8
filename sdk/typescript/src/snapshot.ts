import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { ArbiterError } from "./errors.js";

/** The request as it is now, whatever its owner does to it before it is sent, or sent again. */
export function snapshot<Schema extends DescMessage>(
  schema: Schema,
  request: MessageInitShape<Schema>,
): MessageShape<Schema> {
  try {
    return fromBinary(schema, toBinary(schema, create(schema, request)));
  } catch (thrown) {
    throw ArbiterError.invalid((thrown as Error).message);
  }
}
