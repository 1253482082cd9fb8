#!/usr/bin/env bash
# Holds the dashboard to Grafana's own types, by giving it to the TypeScript compiler as a value.
set -euo pipefail
modules=$(dirname "$(realpath package-lock.json)")/node_modules
dashboard=$PWD/deploy/grafana/dashboard.json
cd "$TEST_TMPDIR"
ln -sfn "$modules" node_modules

# Reads a dashboard from standard input.
check() {
  {
    cat <<'TYPES'
import type { Dashboard } from "@grafana/schema";
import type { Options as Stat } from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type { FieldConfig as Graph, Options as Series } from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";

// JSON has an enum's value, where the types have its member. Grafana fills in what is left out.
type Json<T> = T extends string ? `${T}` : T extends (infer E)[] ? Json<E>[] : T extends object ? { [K in keyof T]?: Json<T[K]> } : T;
type Any = NonNullable<Dashboard["panels"]>[number];
type Of<Type, Options, Custom = never> = Json<Omit<Exclude<Any, { type: "row" }>, "type" | "options">> & {
  type: Type;
  options?: Json<Options>;
  fieldConfig?: { defaults?: { custom?: Json<Custom> } };
};
type Panel = Of<"stat", Stat> | Of<"timeseries", Series, Graph> | (Json<Extract<Any, { type: "row" }>> & { type: "row" });
export const dashboard: Json<Omit<Dashboard, "panels">> & { schemaVersion: number; panels: Panel[] } =
TYPES
    cat
  } >dashboard.ts
  "$modules/.bin/tsc" --noEmit --strict --skipLibCheck --moduleResolution node --target es2022 --types node dashboard.ts
}

check <"$dashboard"
for slip in 's/"gridPos"/"gridpos"/' 's/"type": "timeseries"/"type": "graph"/'; do
  if sed "$slip" "$dashboard" | check >/dev/null; then echo "the check lets $slip pass" && exit 1; fi
done
