// How boxes, arrows, frames and the cut look. Only what is in sight exists as elements.

import { t } from "../language.js";
import { LINE_HEIGHT, sizeOf, titleOf } from "./sizes.js";

/**
 * @import { Box } from "./diagram.js"
 * @import { Point } from "./layout.js"
 * @import { Drawing } from "./layout-worker.js"
 */

/** Operators that are told apart by colour, as landmarks in a long graph. */
const FAMILIES = {
  weighted: /[cC]onv|matmul|MatMul|Gemm|^mul$|^fc$|linear$|lstm|gru|rnn|LSTM|GRU|embedding|lookup/,
  norm: /norm|pool|interp|resize/i,
  activation: /relu|swish|sigmoid|gelu|silu|tanh|softmax|mish|elu$/i,
};

/** @param {Record<string, unknown>} marks */
const classes = (marks) =>
  Object.keys(marks)
    .filter((name) => marks[name])
    .join(" ");

/**
 * @param {{ drawing: Drawing, rows: number[], selected: number, matches: number[],
 *   cut: string[], kept: boolean[] | null, onSelect: (index: number) => void }} props
 */
export function Shapes({ drawing, rows: [top, bottom], selected, matches, cut, kept, onSelect }) {
  const { boxes, arrows, frames, centres, routes, outlines } = drawing;
  const inSight = (/** @type {number} */ from, to = from) =>
    centres[to].y >= top && centres[from].y <= bottom;
  return (
    <>
      {frames.map(({ role, start }, index) => {
        const { x, y, width, height } = outlines[index];
        const corner = `translate(${x - width / 2} ${y - height / 2})`;
        return (
          <g key={`${role}${start}`} class="frame" transform={corner}>
            <rect width={width} height={height} rx="10" />
            <text x="8" y="15">
              {t(`graph.${role}`)}
            </text>
          </g>
        );
      })}
      <g>
        {arrows.flatMap(({ from, to }, index) => {
          if (!inSight(from, to)) return [];
          const marks = { selected: [from, to].includes(selected), removed: kept && !kept[to] };
          return (
            <path
              key={`${from} ${to}`}
              class={`arrow ${classes(marks)}`}
              d={pathOf(routes[index])}
            />
          );
        })}
      </g>
      <g>
        {boxes.flatMap((box, index) => {
          if (!inSight(index)) return [];
          const marks = {
            selected: index === selected,
            matched: matches.includes(index),
            removed: kept && !kept[index],
          };
          const ends = box.outputs.some((name) => cut.includes(name));
          const onClick = () => onSelect(index);
          return <BoxShape key={box} {...{ box, marks, ends, onClick }} centre={centres[index]} />;
        })}
      </g>
    </>
  );
}

/**
 * @param {{ box: Box, centre: Point, marks: Record<string, unknown>, ends: boolean,
 *   onClick: () => void }} props
 */
function BoxShape({ box, centre, marks, ends, onClick }) {
  const { kind, node, nested, captions } = box;
  const { width, height } = sizeOf(box);
  const [family = ""] =
    Object.entries(FAMILIES).find(([, names]) => node && names.test(node.operator)) ?? [];
  const baseline = 18 - height / 2;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the canvas has keys for the same.
    <g
      class={`box ${kind} ${family} ${classes({ ...marks, nested, blocked: node?.blocked })}`}
      transform={`translate(${centre.x} ${centre.y})`}
      onClick={onClick}
    >
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={node ? 7 : 14} />
      <text y={baseline}>{titleOf(box)}</text>
      {captions.map((line, index) => (
        <text key={line} class="caption" y={baseline + LINE_HEIGHT * (index + 1)}>
          {line}
        </text>
      ))}
      {ends && (
        <g class="cut" transform={`translate(0 ${height / 2 + 10})`}>
          <path d={`M${-width / 2 - 16} 0h${width + 32}`} />
          <text x={width / 2 + 20} y="4">
            {t("graph.end")}
          </text>
        </g>
      )}
    </g>
  );
}

/** @param {Point[]} route */
function pathOf(route) {
  let path = `M${route[0].x} ${route[0].y}`;
  for (let i = 1; i < route.length; i++) {
    const [from, to] = [route[i - 1], route[i]];
    // The last curve ends above the box, so that the arrow's head sits on a straight piece.
    const y = i === route.length - 1 ? to.y - 6 : to.y;
    const middle = (from.y + y) / 2;
    path += `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${y}`;
  }
  return `${path}v5m-3.5 -4.5l3.5 4.5l3.5 -4.5`;
}
