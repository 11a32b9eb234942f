// Text regions from a DB detector's map of probabilities.

/** The detector marks each region's core, which is grown by its area over its perimeter times this. */
const UNCLIP_RATIO = 1.5;
const MIN_SIDE = 3;

/**
 * @param {Float32Array} map
 * @param {number} width
 * @param {number} threshold
 */
export function textRegions(map, width, threshold) {
  const isLeft = Uint8Array.from(map, (probability) => Number(probability > threshold));
  const regions = [];
  for (let seed = isLeft.indexOf(1); seed >= 0; seed = isLeft.indexOf(1, seed)) {
    const pixels = [seed];
    isLeft[seed] = 0;
    for (const at of pixels) {
      const x = at % width;
      for (const next of [
        at - width,
        at + width,
        x > 0 ? at - 1 : -1,
        x < width - 1 ? at + 1 : -1,
      ]) {
        if (!isLeft[next]) continue;
        isLeft[next] = 0;
        pixels.push(next);
      }
    }
    const corners = grownRectangle(
      pixels.map((at) => [(at % width) + 0.5, Math.floor(at / width) + 0.5]),
    );
    const score = pixels.reduce((sum, at) => sum + map[at], 0) / pixels.length;
    if (corners) regions.push({ score, corners });
  }
  return regions;
}

/**
 * A rectangle around the points, along their principal axis.
 * @param {number[][]} points
 */
function grownRectangle(points) {
  const mean = (/** @type {(point: number[]) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [cx, cy] = [mean(([x]) => x), mean(([, y]) => y)];
  const skew = mean(([x, y]) => 2 * (x - cx) * (y - cy));
  const angle =
    Math.atan2(
      skew,
      mean(([x, y]) => (x - cx) ** 2 - (y - cy) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  let [left, right, top, bottom] = [0, 0, 0, 0];
  for (const [x, y] of points) {
    const [along, across] = [(x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin];
    [left, right] = [Math.min(left, along), Math.max(right, along)];
    [top, bottom] = [Math.min(top, across), Math.max(bottom, across)];
  }
  const [length, thickness] = [right - left, bottom - top];
  if (Math.min(length, thickness) < MIN_SIDE) return null;
  const margin = (length * thickness * UNCLIP_RATIO) / (2 * (length + thickness));
  const [a, b, c, d] = [left - margin, right + margin, top - margin, bottom + margin];
  return [
    [a, c],
    [b, c],
    [b, d],
    [a, d],
  ].map(([u, v]) => [cx + u * cos - v * sin, cy + u * sin + v * cos]);
}
