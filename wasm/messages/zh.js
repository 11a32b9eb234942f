// The Chinese catalogue. A key is the English of a message, with {0}, {1}, ... for its values.

import graph from "./zh/graph.js";
import host from "./zh/host.js";
import lowering from "./zh/lowering.js";
import picture from "./zh/picture.js";
import reading from "./zh/reading.js";
import system from "./zh/system.js";
import targets from "./zh/targets.js";

export const CATALOGUE = new Map(
  [reading, lowering, graph, picture, host, system, targets].flatMap(Object.entries),
);
