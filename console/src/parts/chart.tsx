import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

export interface ChartProps {
  title: string;
  /** The step between neighbours, which decides how wide a bar is. */
  step: number;
  /** One or two. The first stands in front. */
  series: { name: string; points: Map<number, number> }[];
  /** The x values are the starts of hours, in seconds since 1970. */
  overTime?: boolean;
  format: (value: number) => string;
}

const height = 170;

function plot({ series, step, overTime = false, format }: ChartProps, figure: HTMLElement): uPlot {
  // A canvas cannot read the style sheet, but the legend has.
  const colourOf = (selector: string) => () =>
    getComputedStyle(figure.querySelector(selector) ?? figure).color;
  const xs = [...new Set(series.flatMap(({ points }) => [...points.keys()]))].sort((a, b) => a - b);
  const [first = 0, last = 0] = [xs[0], xs.at(-1)];
  const axis = { stroke: colourOf("figcaption"), font: "11px system-ui", ticks: { show: false } };
  const bars = (index: number): uPlot.Series.PathBuilder | undefined => {
    const width = (0.8 * step) / series.length;
    return uPlot.paths.bars?.({
      disp: {
        x0: {
          unit: 1,
          values: () => xs.map((x) => x + (overTime ? 0.1 : -0.4) * step + index * width),
        },
        size: { unit: 1, values: () => [width] },
      },
    });
  };
  return new uPlot(
    {
      width: figure.clientWidth,
      height,
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      scales: {
        x: {
          time: overTime,
          range: [overTime ? Math.min(first, last - 23 * step) : first - step, last + step],
        },
        y: { range: (_, __, most) => [0, 1.05 * most || 1] },
      },
      axes: [
        {
          ...axis,
          size: overTime ? 40 : 24,
          grid: { show: false },
          ...(!overTime && {
            incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9],
          }),
        },
        {
          ...axis,
          grid: { stroke: colourOf(".plot"), width: 1 },
          values: (_, ticks) => ticks.map(format),
        },
      ],
      series: [
        {},
        ...series.map((_, index) => ({
          fill: colourOf(`.series-${index}`),
          width: 0,
          points: { show: false },
          paths: bars(index),
        })),
      ],
      hooks: {
        setCursor: [
          ({ cursor, over }) => {
            const x = xs[cursor.idx ?? -1];
            if (x === undefined) return;
            const place = overTime ? new Date(1000 * x).toLocaleString() : String(x);
            const values = series.map(
              ({ name, points }) => `${name}: ${format(points.get(x) ?? 0)}`,
            );
            over.title = [place, ...values].join("\n");
          },
        ],
      },
    },
    [xs, ...series.map(({ points }) => xs.map((x) => points.get(x) ?? 0))],
    figure.querySelector<HTMLElement>(".plot") ?? figure,
  );
}

/** Bars, side by side. */
export function Chart(props: ChartProps): VNode {
  const figure = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = figure.current;
    if (element === null) return;
    const chart = plot(props, element);
    const fit = () => chart.setSize({ width: element.clientWidth, height });
    const observer = new ResizeObserver(fit);
    observer.observe(element);
    addEventListener("theme", fit);
    return () => {
      removeEventListener("theme", fit);
      observer.disconnect();
      chart.destroy();
    };
  }, [JSON.stringify(props.series.map(({ points }) => [...points]))]);
  return (
    <figure ref={figure} class="chart">
      <figcaption>
        <b>{props.title}</b>
        {props.series.map(({ name }, index) => (
          <span>
            <i class={`series-${index}`} /> {name}
          </span>
        ))}
      </figcaption>
      <div class="plot" role="img" aria-label={props.title} />
    </figure>
  );
}
