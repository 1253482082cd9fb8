// A question to put to a pack: who fights whom, and how.

import type { MessageInitShape } from "@bufbuild/protobuf";
import * as api from "arbiter-client";
import type { PackFile } from "./files";
import type { Options } from "./load";

/** A draft, or one of the realm's packs. */
export type Source = { files: PackFile[] } | { digest: string };
export type Trial = MessageInitShape<typeof api.TrialSchema>;

export interface Matchup {
  attacker: string;
  defender: string;
  /** "attack" for the built-in one, "ability:ID" or "fight:NAME". */
  play: string;
  /** As typed: "advantage, distance: 2". */
  context: string;
}

export const builtIn = "attack";
/** In one call. */
export const mostTrials = 32;

export function playsOf(pack: api.CheckPackResponse): [play: string, name: string][] {
  const plays: [string, string][] = [
    ...pack.abilities.map(({ id }): [string, string] => [`ability:${id}`, id]),
    ...pack.fights.map((name): [string, string] => [`fight:${name}`, `fight.${name}`]),
  ];
  return pack.archetypes.some(({ attacks }) => attacks)
    ? [[builtIn, "the built-in attack"], ...plays]
    : plays;
}

/** What rules read as `context`. A name alone is a flag that is set. */
export function contextOf(typed: string) {
  const entries = typed.split(",").flatMap((part) => {
    const [name = "", text = "true"] = part.split(/[:=]/).map((each) => each.trim());
    const kind = ["true", "false"].includes(text)
      ? ({ case: "boolValue", value: text === "true" } as const)
      : Number.isFinite(Number(text))
        ? ({ case: "numberValue", value: Number(text) } as const)
        : ({ case: "stringValue", value: text } as const);
    return name ? [[name, { kind }] as const] : [];
  });
  return Object.fromEntries(entries);
}

export function forecastOf(
  { attacker, defender, play, context }: Matchup,
  maxAttacks?: number,
): Trial {
  const [first, second] = [api.archetype(attacker), api.archetype(defender)];
  if (play === builtIn)
    return { call: { case: "forecast", value: { attacker: first, defender: second, maxAttacks } } };
  const value = play.slice(play.indexOf(":") + 1);
  const played = { case: play.startsWith("fight:") ? "fight" : "abilityId", value } as const;
  const abilities = {
    attackers: [first],
    defenders: [second],
    play: played,
    context: contextOf(context),
  };
  return { call: { case: "forecast", value: { abilities, maxAttacks } } };
}

export type Odds = api.ForecastResponse | api.ArbiterError;

export async function oddsOf(
  arbiter: api.Arbiter,
  pack: Source,
  trials: Trial[],
  options: Options,
): Promise<Odds[]> {
  const { results } = await arbiter.lab.tryPack({ pack, trials }, options);
  return results.map(({ result }) =>
    result.case === "error"
      ? api.ArbiterError.fromStatus(result.value)
      : (result.value as api.ForecastResponse),
  );
}

export const known = (odds: Odds | undefined): api.ForecastResponse | undefined =>
  odds instanceof api.ArbiterError ? undefined : odds;

/** Whether every way that the rules can go was cut off. */
export const endless = ({ defenders: [defender] }: api.ForecastResponse): boolean =>
  defender !== undefined && defender.hp?.mean === undefined;

/** Players against NPCs, or where the pack lacks either, anyone against anyone. */
export function pairsOf(
  cast: api.ArchetypeOutline[],
  most: number,
): [api.ArchetypeOutline, api.ArchetypeOutline][] {
  const side = (npc: boolean) => {
    const own = cast.filter((each) => each.npc === npc);
    return (own.length > 0 ? own : cast).slice(0, most);
  };
  return side(false).flatMap((attacker) =>
    side(true).map((defender): [typeof attacker, typeof defender] => [attacker, defender]),
  );
}
