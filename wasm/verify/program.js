// What a check needs to know of a Paddle program, from the graph that `inspect` gives.

/** @import { Graph, GraphNode, GraphRegion, GraphValue } from "../types.js" */

/** Their results jump when two nearly equal numbers change places. */
const SELECTING =
  /^(arg_?(max|min|sort)|top_?k.*|.*nms\d?|generate_proposals.*|.*detection_output|viterbi_decode|crf_decoding|beam_search)$/;
const RANDOM = /^(.*_random.*|rand.*|gaussian|uniform|bernoulli|multinomial|sampling_id)_?$/;
const USING_LOD = /^(sequence_(?!mask).*|lod_reset|lstm|gru|crf_decoding|ctc_align)$/;
const EMBEDDING = /^(lookup_table.*|embedding)$/;

/**
 * @param {GraphRegion} region
 * @returns {GraphNode[]}
 */
const everyNode = ({ nodes }) =>
  nodes.flatMap((node) => [node, ...node.regions.flatMap(everyNode)]);

export class Program {
  /** @type {Map<string, GraphValue>} */
  #values;
  /** The operator outside loops and branches that makes each value. @type {Map<string, GraphNode>} */
  #producers;
  #graph;

  /** @param {Graph} graph */
  constructor(graph) {
    this.#graph = graph;
    this.#values = new Map(graph.values.map((value) => [value.name, value]));
    this.#producers = new Map(graph.nodes.flatMap((n) => n.outputs.map((name) => [name, n])));
    const operators = everyNode(graph).map(({ operator }) => operator);
    const has = (/** @type {RegExp} */ pattern) => operators.some((name) => pattern.test(name));
    this.selects = has(SELECTING);
    this.isQuantized = has(/quantize/);
    this.usesLod = has(USING_LOD);
    this.weightNames = graph.values.filter(({ weight }) => weight).map(({ name }) => name);
  }

  /** @param {string} name */
  producerOf(name) {
    return this.#producers.get(name);
  }

  /** @param {string} name */
  dtypeOf(name) {
    return this.#values.get(name)?.dtype;
  }

  /**
   * The rows of the smallest table that this input indexes.
   * @param {string} input
   */
  vocabularyOf(input) {
    const rows = this.#graph.nodes
      .filter(({ operator, inputs }) => EMBEDDING.test(operator) && inputs.includes(input))
      .flatMap(({ inputs }) => inputs.map((name) => this.#values.get(name)))
      .flatMap((table) => (table?.weight && table.shape?.[0] ? [table.shape[0]] : []));
    return rows.length > 0 ? Math.min(...rows) : null;
  }

  /** The tensors that the outputs are computed from, outside loops and branches, in order. */
  innerValues() {
    const read = new Set(this.#graph.edges.map(({ value }) => value));
    return [...this.#producers.keys()]
      .flatMap((name) => this.#values.get(name) ?? [])
      .filter(({ name, dtype, shape }) => read.has(name) && shape && /int|float|bool/.test(dtype));
  }

  /**
   * The last floats that no selection and no random draw has touched. In a quantised model, whose
   * errors grow from layer to layer, also some from all along the way.
   */
  valuesBeforeChoices() {
    const [LAST_FEW, ALONG_THE_WAY] = [4, 8];
    const touched = new Set();
    const entering = new Set();
    /** @type {Map<number | null, string[]>} */
    const reads = new Map();
    for (const { to, value } of this.#graph.edges) reads.set(to, [...(reads.get(to) ?? []), value]);
    for (const node of this.#graph.nodes) {
      const inputs = reads.get(node.id) ?? [];
      const chooses = [node, ...node.regions.flatMap(everyNode)].some(
        ({ operator }) => SELECTING.test(operator) || RANDOM.test(operator),
      );
      if (chooses) for (const name of inputs) entering.add(name);
      if (chooses || inputs.some((name) => touched.has(name))) {
        for (const name of node.outputs) touched.add(name);
      }
    }
    const fed = this.#fedValues(reads);
    return this.innerValues()
      .filter(({ name, dtype }) => dtype.includes("float") && fed.has(name) && !touched.has(name))
      .filter(({ name }, index, { length }) => {
        const isOnTheWay =
          this.isQuantized && (index + 1) % Math.ceil(length / ALONG_THE_WAY) === 0;
        return entering.has(name) || index >= length - LAST_FEW || isOnTheWay;
      })
      .map(({ name }) => name);
  }

  /**
   * The values that depend on the model's inputs.
   * @param {Map<number | null, string[]>} reads
   */
  #fedValues(reads) {
    const fed = new Set(this.#graph.arguments);
    for (const { id, outputs } of this.#graph.nodes) {
      if (reads.get(id)?.some((name) => fed.has(name))) for (const name of outputs) fed.add(name);
    }
    return fed;
  }
}
