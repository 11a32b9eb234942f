// Places boxes and routes arrows. Dagre's time grows much faster than the graph, so the boxes are
// cut into bands where few arrows cross, and each band is laid out alone, below the last.
// A band also ends at each edge of a frame, which then holds nothing but its own boxes.

import { Graph, layout } from "@dagrejs/dagre";

/**
 * @import { Arrow, Frame } from "./diagram.js"
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ sizes: Size[], arrows: Arrow[], frames: Frame[] }} Request Every arrow leads to a
 *   later box, and a frame comes after those within it.
 * @typedef {Size & { centres: Point[], routes: Point[][], outlines: (Point & Size)[] }} Layout
 */

const MIN_BAND = 60;
const MAX_BAND = 160;
const ROW_GAP = 26;
const BAND_GAP = 52;
const MARGIN = 32;
const FRAME_MARGIN = 20;

/**
 * @param {Request} request
 * @returns {Layout}
 */
export function layOut({ sizes, arrows, frames }) {
  /** @type {number[][]} The arrows that end at each box. */
  const incoming = sizes.map(() => []);
  for (const [index, { to }] of arrows.entries()) incoming[to].push(index);

  /** @type {Point[]} */
  const centres = [];
  /** @type {Point[][]} */
  const bends = [];
  let start = 0;
  let top = MARGIN;
  const edges = frames.flatMap(({ start, end }) => [start, end]);
  const ends = new Set([...bandEnds(sizes.length, arrows), ...edges].sort((a, b) => a - b));
  for (const end of ends) {
    const inner = incoming
      .slice(start, end)
      .flat()
      .filter((index) => arrows[index].from >= start);
    const band = new Graph().setGraph({ ranksep: ROW_GAP, nodesep: 20, edgesep: 14 });
    for (let box = start; box < end; box++) band.setNode(`${box}`, { ...sizes[box] });
    for (const index of inner) band.setEdge(`${arrows[index].from}`, `${arrows[index].to}`, {});
    layout(band);

    // Centred on its middle box, so that scrolling straight down follows the graph.
    const columns = Array.from(band.nodes(), (box) => Number(band.node(box).x));
    const left = -columns.sort((a, b) => a - b)[columns.length >> 1];
    const moved = (/** @type {Point} */ { x, y }) => ({ x: x + left, y: y + top });
    for (let box = start; box < end; box++) centres.push(moved(band.node(`${box}`)));
    for (const index of inner) {
      const { points } = band.edge(`${arrows[index].from}`, `${arrows[index].to}`);
      bends[index] = points.slice(2, -2).map(moved);
    }
    top += band.graph().height + BAND_GAP + (edges.includes(end) ? FRAME_MARGIN : 0);
    start = end;
  }

  const routes = arrows.map(({ from, to }, index) => {
    const first = { x: centres[from].x, y: centres[from].y + sizes[from].height / 2 };
    const last = { x: centres[to].x, y: centres[to].y - sizes[to].height / 2 };
    return [first, ...(bends[index] ?? detour(first, last, sizes[from])), last];
  });
  const outlines = outlinesOf(frames, centres, sizes);
  const width = moveToMargin([...centres, ...outlines], [...sizes, ...outlines], routes);
  return { centres, routes, outlines, width, height: top - BAND_GAP + MARGIN };
}

/**
 * @param {Frame[]} frames
 * @param {Point[]} centres
 * @param {Size[]} sizes
 * @returns {(Point & Size)[]} The centre and the size of each frame.
 */
function outlinesOf(frames, centres, sizes) {
  const extents = centres.map((centre, index) => ({ ...centre, ...sizes[index] }));
  return frames.map(({ start, end }) => {
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { x, y, width, height } of extents.slice(start, end)) {
      [left, right] = [Math.min(left, x - width / 2), Math.max(right, x + width / 2)];
      [top, bottom] = [Math.min(top, y - height / 2), Math.max(bottom, y + height / 2)];
    }
    const [width, height] = [right - left + 4 * FRAME_MARGIN, bottom - top + 2 * FRAME_MARGIN];
    // A frame further out must hold this one too.
    extents[start] = { x: (left + right) / 2, y: (top + bottom) / 2, width, height };
    return { ...extents[start] };
  });
}

/**
 * @param {number} count
 * @param {Arrow[]} arrows
 */
function bandEnds(count, arrows) {
  // crossing[i] arrows pass between box i - 1 and box i.
  const crossing = new Int32Array(count + 1);
  for (const { from, to } of arrows) {
    crossing[from + 1]++;
    crossing[to + 1]--;
  }
  for (let i = 1; i <= count; i++) crossing[i] += crossing[i - 1];

  const ends = [];
  for (let start = 0; count - start > MAX_BAND; ends.push(start)) {
    const candidates = crossing.subarray(start + MIN_BAND, start + MAX_BAND);
    start += MIN_BAND + candidates.lastIndexOf(Math.min(...candidates));
  }
  return count > 0 ? [...ends, count] : [];
}

/**
 * Takes a long arrow between two bands to the side of the column that it starts in.
 * @param {Point} first
 * @param {Point} last
 * @param {Size} source
 */
function detour(first, last, source) {
  if (last.y - first.y < 4 * ROW_GAP) return [];
  const x = first.x + source.width / 2 + 40 + (first.y % 48);
  return [first.y + ROW_GAP, last.y - ROW_GAP].map((y) => ({ x, y }));
}

/**
 * @param {Point[]} centres
 * @param {Size[]} sizes
 * @param {Point[][]} routes
 * @returns {number} The width of it all.
 */
function moveToMargin(centres, sizes, routes) {
  const points = [...centres, ...routes.flat()];
  let [left, right] = [points[0]?.x ?? 0, points[0]?.x ?? 0];
  for (const [index, { x }] of points.entries()) {
    const reach = (sizes[index]?.width ?? 0) / 2;
    left = Math.min(left, x - reach);
    right = Math.max(right, x + reach);
  }
  for (const point of points) point.x += MARGIN - left;
  return right - left + 2 * MARGIN;
}
