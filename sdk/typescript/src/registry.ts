import { createRegistry, type DescFile, type Registry } from "@bufbuild/protobuf";
import * as api from "./gen/index.js";

const files = (Object.values(api) as { kind?: unknown }[]).filter(
  (each): each is DescFile => each.kind === "file",
);

/** Every message of the API. Protobuf needs it to read or write an `Any`, which many replies hold. */
export const registry: Registry = createRegistry(...files);
