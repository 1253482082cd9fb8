// How values are written for people.

import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { Cause, Container, type Stack } from "arbiter-client";

export function number(value: number | bigint, digits: 1 | 2 | 3 = 2): string {
  return value.toLocaleString(undefined, { maximumFractionDigits: digits });
}

export function percent(share: number): string {
  // A rare outcome must not pass for an impossible one.
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share < 1 - 1e-12 && share > 0.9999) return ">99.99%";
  return `${number(100 * share)}%`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function xp(milliXp: bigint): string {
  return number(Number(milliXp) / 1000, 3);
}

export function when(time: Timestamp | undefined): string {
  const style = { dateStyle: "medium", timeStyle: "medium" } as const;
  return time ? timestampDate(time).toLocaleString(undefined, style) : "";
}

/** "COLD_STORAGE" as "cold storage". */
export function words(name: string | undefined): string {
  return (name ?? "").toLowerCase().replaceAll("_", " ");
}

/** The choices of an enum, but for its unspecified one, by their words. */
export function choicesOf(values: Record<string, string | number>): Map<string, number> {
  const numbered = Object.entries(values).filter(
    ([, value]) => typeof value === "number" && value > 0,
  );
  return new Map(numbered.map(([name, value]) => [words(name), Number(value)]));
}

export const cause = (value: Cause): string => words(Cause[value]);
export const container = (value: Container): string => words(Container[value]);

export function stack({ itemId, count = 1n }: Stack): string {
  return count === 1n ? itemId : `${number(count)} ${itemId}`;
}

export const shortDigest = (digest: string): string => digest.slice(0, 12);
