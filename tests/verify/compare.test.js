/** Each comparator is handed spoiled results. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { toleranceFor } from "../../wasm/verify/bounds.js";
import { compareOutputs } from "../../wasm/verify/compare.js";
import { ARRAY_TYPES } from "../../wasm/verify/tensor.js";
import { judge } from "../../wasm/verify/trial.js";
import { outputsDifference } from "../operators/compare.js";

const tensor = (dtype, shape, values) => ({
  dtype,
  shape,
  data: ARRAY_TYPES[dtype].from(values, dtype === "int64" ? BigInt : Number),
});
const floats = (shape, values) => tensor("float32", shape, values);
const range = (count, valueAt) => Array.from({ length: count }, (_, i) => valueAt(i));
const wave = range(100, (i) => Math.sin(i + 1));
const changed = (values, change) => values.map((value, i) => change(value, i) ?? value);

const box = (i) => [i % 3, 0.9 - 0.05 * i, 10 * i, 20 * i, 10 * i + 30, 20 * i + 40];
const boxes = range(10, box);
const table = (rows) => floats([rows.length, 6], rows.flat());
const found = (...images) => [
  table(images.flat()),
  tensor(
    "int32",
    [images.length],
    images.map((rows) => rows.length),
  ),
];

const outcomes = (actual, expected, rules) =>
  compareOutputs(actual, expected, rules).map(({ verdict, cause }) => cause ?? verdict);

for (const [precision, selects] of [
  ["float32", false],
  ["float32", true],
  ["float16", false],
  ["float16", true],
  ["int8", false],
  ["int8", true],
]) {
  const rules = { tolerance: toleranceFor(precision, selects, 0.01), detections: selects };
  const label = `${precision}${selects ? " with selections" : ""}`;

  test(`${label}: a dense output fails on NaN, shape, dtype and values`, () => {
    const outcome = (actual) => outcomes([actual], [floats([20, 5], wave)], rules)[0];
    const spoiled = (change) => outcome(floats([20, 5], changed(wave, change)));
    assert.equal(
      spoiled((value) => value * 1.0001),
      "matches",
    );
    assert.equal(
      spoiled((_, i) => (i === 7 ? Number.NaN : null)),
      "nan",
    );
    assert.equal(
      spoiled((_, i) => (i < 19 ? Number.NaN : null)),
      "nan",
    );
    assert.equal(
      spoiled((_, i) => (i === 7 ? Number.POSITIVE_INFINITY : null)),
      "values",
    );
    assert.equal(
      spoiled((value) => value * 1.1),
      "values",
    );
    assert.equal(outcome(floats([5, 20], wave)), "shape");
    assert.equal(outcome(tensor("float64", [20, 5], wave)), "dtype");
  });

  test(`${label}: small integer outputs are exact, and outputs cannot swap or go`, () => {
    const labels = (...values) => tensor("int64", [values.length], values);
    assert.deepEqual(outcomes([labels(4, 2)], [labels(4, 2)], rules), ["matches"]);
    assert.deepEqual(outcomes([labels(4, 3)], [labels(4, 2)], rules), ["values"]);
    const pair = [floats([100], wave), floats([100], wave.toReversed())];
    assert.deepEqual(outcomes(pair.toReversed(), pair, rules), ["values", "values"]);
    assert.deepEqual(outcomes(pair.slice(1), pair, rules), ["count", "count"]);
  });

  test(`${label}: two empty results do not match`, () => {
    for (const nothing of [floats([0, 6], []), floats([4], [0, 0, 0, 0])]) {
      assert.deepEqual(outcomes([nothing], [nothing], rules), ["empty"]);
    }
  });
  if (!selects) continue;

  test(`${label}: detections are sets, matched both ways and one to one`, () => {
    const outcome = (...images) => outcomes(found(...images), found(boxes), rules)[0];
    assert.deepEqual(outcomes(found(boxes.toReversed()), found(boxes), rules), [
      "matches",
      "matches",
    ]);
    assert.equal(outcome([...boxes, ...range(500, (i) => box(i + 20))]), "detections");
    assert.equal(outcome(boxes.slice(3)), "detections");
    assert.equal(outcome([...boxes, ...boxes]), "detections");
    assert.equal(outcome([]), "detections");
    assert.equal(outcome(boxes.map(([label, ...rest]) => [label + 1, ...rest])), "detections");
  });

  test(`${label}: a detection belongs to its image, and its mask moves with it`, () => {
    const [first, second] = [boxes.slice(0, 5), boxes.slice(5)];
    assert.equal(outcomes(found(second, first), found(first, second), rules)[0], "detections");
    const masks = (rows) =>
      floats(
        [10, 2],
        rows.flatMap((row) => row.slice(2, 4)),
      );
    const turned = boxes.toReversed();
    const expected = [table(boxes), masks(boxes)];
    assert.deepEqual(outcomes([table(turned), masks(turned)], expected, rules), [
      "matches",
      "matches",
    ]);
    assert.deepEqual(outcomes([table(turned), masks(boxes)], expected, rules), [
      "matches",
      "values",
    ]);
  });

  test(`${label}: every way to say "nothing found" is empty`, () => {
    for (const nothing of [found([]), found([[-1, 0, 0, 0, 0, 0]]), [floats([1, 1], [-1])]]) {
      assert.ok(outcomes(nothing, nothing, rules).every((each) => each === "empty"));
    }
  });
}

const exact = { tolerance: toleranceFor("float32", true), detections: true };

test("float32 fails on one dropped box, one more box, and a wrong count", () => {
  assert.equal(outcomes(found(boxes.slice(1)), found(boxes), exact)[0], "detections");
  assert.equal(outcomes(found([...boxes, box(11)]), found(boxes), exact)[0], "detections");
  const miscounted = [table(boxes), tensor("int32", [1], [9])];
  assert.deepEqual(outcomes(miscounted, found(boxes), exact), ["matches", "values"]);
});

test("half precision does not take zeros for probabilities that are mostly near zero", () => {
  const oneHot = floats(
    [10, 50],
    range(500, (i) => Number(i % 50 === 3)),
  );
  const rules = { tolerance: toleranceFor("float16", true), detections: true };
  assert.deepEqual(outcomes([floats([10, 50], Array(500).fill(0))], [oneHot], rules), ["values"]);
});

test("the quantised bound has a ceiling, however sensitive the model is", () => {
  const rules = { tolerance: toleranceFor("int8", false, 10) };
  const halved = floats(
    [100],
    changed(wave, (value) => value / 2),
  );
  assert.deepEqual(outcomes([halved], [floats([100], wave)], rules), ["values"]);
});

test("inputs beyond the first quantiser's range do not make a model look insensitive", async () => {
  const feed = new Map([["x", floats([100], Array(100).fill(1.1))]]);
  const expected = [floats([1], [1])];
  const judged = async (move) => {
    const again = async (nearby) => [
      floats([1], [nearby.get("x").data.some((value) => value < 1) ? 1 + move : 1]),
    ];
    const run = { feed, actual: [floats([1], [1.06])], expected, again, side: "expected" };
    return (await judge(run, { precision: "int8", selects: false })).findings[0].verdict;
  };
  assert.deepEqual([await judged(0.05), await judged(0)], ["matches", "differs"]);
});

test("a floor on the scale holds for the RMS too, and what is far below it is empty", () => {
  const scale = (_, largest) => Math.max(largest, 1e-3);
  const rules = { tolerance: { ...toleranceFor("float16", false), scale } };
  const outcome = (got, wanted) =>
    outcomes([floats([1], [got])], [floats([1], [wanted])], rules)[0];
  assert.equal(outcome(1.1e-4, 1e-4), "matches");
  assert.equal(outcome(2e-4, 1e-4), "values");
  assert.equal(outcome(2e-7, 1e-7), "empty");
  assert.equal(outcome(1e-4, 0), "values");
});

test("NaN on both sides fails, unless the rules expect it", () => {
  const holed = [floats([2], [1, Number.NaN])];
  assert.deepEqual(outcomes(holed, holed, exact), ["nan"]);
  assert.equal(outputsDifference(holed, holed), undefined);
  assert.match(outputsDifference([floats([2], [Number.NaN, 1])], holed), /at \[0\] is NaN/);
});

test("noise excuses the detections that it moves, and no others", () => {
  const rules = { ...exact, nearby: [found(boxes.slice(0, 9))] };
  assert.equal(outcomes(found(boxes.slice(0, 9)), found(boxes), rules)[0], "matches");
  assert.equal(outcomes(found(boxes.slice(1)), found(boxes), rules)[0], "detections");
  const chaotic = { ...exact, nearby: [found(boxes.slice(0, 2))] };
  assert.equal(outcomes(found(boxes.slice(0, 3)), found(boxes), chaotic)[0], "unstable");
});

test("a rank after the box may be off by as much as noise moves any, and no more", () => {
  const ranked = (...swaps) => {
    const rows = boxes.map((row, rank) => [...row, rank]);
    for (const [i, j] of swaps) [rows[i][6], rows[j][6]] = [rows[j][6], rows[i][6]];
    return [floats([rows.length, 7], rows.flat())];
  };
  const outcome = (actual, nearby) => outcomes(actual, ranked(), { ...exact, nearby: [nearby] })[0];
  assert.equal(outcome(ranked([3, 4]), ranked([7, 8])), "matches");
  assert.equal(outcome(ranked([3, 5]), ranked([7, 8])), "detections");
  assert.equal(outcome(ranked([3, 4]), ranked()), "detections");
  assert.equal(outcome(ranked([0, 1], [2, 3], [4, 5]), ranked([7, 8])), "unstable");
  const moved = ranked([3, 4]);
  moved[0].data[3 * 7 + 2] += 5;
  assert.equal(outcome(moved, ranked([3, 4])), "detections");
});

test("scores that round to 1 tie, though noise does not move them", () => {
  const certain = (i) => box(i).with(1, 1);
  const expected = found([certain(20), certain(21), ...boxes]);
  const outcome = (rows) => outcomes(found(rows), expected, { ...exact, nearby: [expected] })[0];
  assert.equal(outcome([certain(20), certain(22), ...boxes]), "matches");
  assert.equal(outcome([certain(20), certain(21), ...boxes.slice(1)]), "detections");
});

test("an ill-conditioned element excuses no other element, output, shape or dtype", () => {
  const expected = [floats([3], [1, 2, 3]), floats([2], [4, 5])];
  const nearby = [[floats([3], [1, 9, 3]), expected[1]]];
  const difference = (...actual) => outputsDifference(actual, expected, {}, nearby);
  assert.equal(difference(floats([3], [1, 7, 3]), expected[1]), undefined);
  assert.match(difference(floats([3], [1, 7, 4]), expected[1]), /output 0 at \[2\]/);
  assert.match(difference(floats([3], [1, 7, 3]), floats([2], [4, 6])), /output 1 at \[1\]/);
  assert.match(difference(floats([4], [1, 2, 3, 4]), expected[1]), /is float32\[4\]/);
  assert.match(difference(tensor("float64", [3], [1, 2, 3]), expected[1]), /is float64/);
});

test("the replay holds each element to its own bound, and large integers exactly", () => {
  const expected = [floats([2], [1000, 0.01])];
  assert.equal(outputsDifference([floats([2], [1000.09, 0.01001])], expected), undefined);
  assert.match(outputsDifference([floats([2], [1000, 0.01002])], expected), /at \[1\]/);
  const large = (last) => [tensor("int64", [1], [2n ** 60n + last])];
  assert.match(outputsDifference(large(1n), large(0n)), /output 0/);
  const half = (bits) => [tensor("float16", [1], [bits])];
  assert.equal(outputsDifference(half(0x3c04), half(0x3c00)), undefined);
  assert.match(outputsDifference(half(0x3c05), half(0x3c00)), /output 0/);
});

test("the replay's unordered rows move together, and each is used once", () => {
  const rows = (keys, values) => [floats([3], keys), tensor("int32", [3], values)];
  const difference = (...actual) =>
    outputsDifference(rows(...actual), rows([1, 2, 3], [4, 5, 6]), { unordered: true });
  assert.equal(difference([3, 1, 2], [6, 4, 5]), undefined);
  assert.match(difference([3, 1, 2], [4, 5, 6]), /no row/);
  assert.match(difference([1, 1, 2], [4, 4, 5]), /no row/);
});

test("the replay tells one distribution from another", () => {
  const expected = [{ dtype: "float32", shape: [4000], percentiles: range(101, (i) => i / 100) }];
  const drawn = (power, count = 4000) => [
    floats(
      [count],
      range(count, (i) => (i / count) ** power),
    ),
  ];
  assert.equal(outputsDifference(drawn(1), expected), undefined);
  assert.match(outputsDifference(drawn(2), expected), /of its values below/);
  assert.match(outputsDifference(drawn(1, 3999), expected), /is float32\[3999\]/);
});
