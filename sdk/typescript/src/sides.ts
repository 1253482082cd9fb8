/** The side of a fight that is this stored profile. */
export function stored(id: string): { source: { case: "id"; value: string } } {
  return { source: { case: "id", value: id } };
}

/** A side that is a fresh copy of this archetype. Spread it to add a `ref` or its HP. */
export function archetype(id: string): { source: { case: "archetype"; value: string } } {
  return { source: { case: "archetype", value: id } };
}
