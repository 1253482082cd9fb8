import type { ComponentChildren, VNode } from "preact";
import { amend, href } from "../route";

interface Titled {
  title: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, actions, children }: Titled): VNode {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {children && <p class="quiet">{children}</p>}
      </div>
      <div class="actions">{actions}</div>
    </div>
  );
}

export function Panel({ title, actions, children }: Titled & { title: string }): VNode {
  return (
    <section class="panel" aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        <div class="actions">{actions}</div>
      </div>
      {children}
    </section>
  );
}

export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}
    </dl>
  );
}

/** A column whose name ends in "#" holds numbers. */
export function Table<Row>(props: {
  rows: Row[];
  columns: Record<string, (row: Row) => ComponentChildren>;
}): VNode {
  const columns = Object.entries(props.columns);
  const classOf = (name: string) => (name.endsWith("#") ? "number" : undefined);
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(([name]) => (
              <th scope="col" class={classOf(name)}>
                {name.replace("#", "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map((row) => (
            <tr>
              {columns.map(([name, cell]) => (
                <td class={classOf(name)}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Tag({
  tone,
  children,
}: {
  tone?: "good" | "bad" | "warn";
  children: ComponentChildren;
}): VNode {
  return <span class={`tag ${tone ?? ""}`}>{children}</span>;
}

/** Shows the view that the address's `tab` names, or else the first. */
export function Tabs({
  chosen,
  views,
}: {
  chosen: string | undefined;
  views: Record<string, VNode>;
}): VNode {
  const names = Object.keys(views);
  const shown = names.find((name) => name === chosen) ?? names[0] ?? "";
  return (
    <>
      <div class="tabs">
        {names.map((name) => (
          <button aria-pressed={name === shown} onClick={() => amend({ params: { tab: name } })}>
            {name}
          </button>
        ))}
      </div>
      {views[shown]}
    </>
  );
}

export function PlayerLink({ id }: { id: string }): VNode {
  return (
    <a href={href({ screen: "players", id })}>
      <bdi>{id}</bdi>
    </a>
  );
}
