export * from "./gen/index.js";
export { Arbiter, type ArbiterOptions } from "./arbiter.js";
export { ArbiterError, Code } from "./errors.js";
export { pages } from "./pages.js";
export { registry } from "./registry.js";
export { newRequestId, type RetryPolicy } from "./retries.js";
export { archetype, stored } from "./sides.js";
export { type Pending, Tick } from "./tick.js";
