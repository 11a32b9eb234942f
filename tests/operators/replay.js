/** Holds the converter to one recorded case, at every opset. */
import { ConversionError, convert } from "../../wasm/node.js";
import { diagnosticCodes } from "../docs/diagnostics-page.js";
import { declarationDifference, outputsDifference } from "./compare.js";
import {
  allNodes,
  declaredShape,
  decodeModel,
  graphBytes,
  inputsOf,
  opsetOf,
  runModel,
} from "./onnx-file.js";

export const defaultOpset = 17;
export const allOpsets = Array.from({ length: 20 }, (_, i) => 7 + i);
/** The first opset that needs each IR version, from version 4 on. */
const irVersionStarts = [7, 10, 11, 12, 15, 19, 21, 23, 24, 25];
const irVersionFor = (opset) => 3 + irVersionStarts.filter((start) => start <= opset).length;

const inexactCodes = diagnosticCodes().flatMap(({ code, kind }) =>
  kind === "inexact" ? code : [],
);

class CaseFailure extends Error {}

function check(difference, where) {
  if (difference) throw new CaseFailure(`${where}: ${difference}`);
}

const listed = (diagnostics) => diagnostics.map((d) => `[${d.code}] ${d.message}`).join("; ");
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** A conversion that failed has diagnostics but no `bytes`. */
export async function convertCase({ source, expect }, options) {
  const label = options.noOptimize ? "unoptimized" : `opset ${options.opset}`;
  const allow = [expect.warns ?? []].flat().filter((code) => inexactCodes.includes(code));
  try {
    const { onnx, report } = await convert(source, { allow, ...expect.options, ...options });
    const bytes = new Uint8Array(await onnx.arrayBuffer());
    return { label, ...options, bytes, report, diagnostics: report.diagnostics };
  } catch (error) {
    check(!(error instanceof ConversionError) && (error.stack ?? `${error}`), label);
    return { label, ...options, diagnostics: error.diagnostics };
  }
}

/** ONNX Runtime has no kernel for some operators' newest versions, and the converter says so. */
const saysNotRunnable = ({ code }) => code === "runtime-lacks-operator";
const isRunnable = ({ diagnostics }) => !diagnostics.some(saysNotRunnable);

async function convertAtEveryOpset(recorded) {
  const fixed = recorded.expect.options?.opset;
  const conversions = [];
  for (const opset of fixed ? [fixed] : allOpsets) {
    conversions.push(await convertCase(recorded, { opset }));
  }
  return conversions;
}

function checkRefusal(conversions, [code, pattern]) {
  for (const { bytes, label } of conversions)
    check(bytes && "converts, but must be refused", label);
  const last = conversions.at(-1);
  const errors = errorsOf(last);
  const says = (d) =>
    new RegExp(pattern).test(`${d.operator ?? ""} ${d.message} ${d.advice ?? ""}`);
  const found = errors.some((error) => error.code === code && says(error));
  check(!found && `expected [${code}] /${pattern}/, got ${listed(errors)}`, last.label);
}

/** Gives the conversions from the lowest opset that works. */
function checkOpsetRange(conversions, { lowest }) {
  const first = conversions.findIndex(({ bytes }) => bytes);
  const working = conversions.slice(first);
  for (const each of working) check(!each.bytes && listed(errorsOf(each)), each.label);
  for (const each of conversions.slice(0, first)) {
    const others = errorsOf(each).filter(({ code }) => code !== "opset-too-low");
    check(others.length > 0 && `expected [opset-too-low], got ${listed(others)}`, each.label);
  }
  const { opset, label } = working[0];
  check(lowest && lowest !== opset && `is the lowest that converts, expected ${lowest}`, label);
  return working;
}

function checkWarnings(conversions, { warns = [] }) {
  const expected = [warns].flat();
  for (const { diagnostics, label } of conversions) {
    const isSurprise = (d) =>
      d.severity === "warning" && !expected.includes(d.code) && !saysNotRunnable(d);
    check(listed(diagnostics.filter(isSurprise)), `${label}: unexpected warning`);
  }
  const seen = conversions.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code));
  check(expected.filter((code) => !seen.includes(code)).join(), "no opset gives the warning");
}

function checkStamp({ model, opset, label }) {
  const stamp = `opset ${opsetOf(model)}, IR version ${model.irVersion}`;
  const wanted = `opset ${opset}, IR version ${irVersionFor(opset)}`;
  check(stamp !== wanted && `the file says ${stamp}, expected ${wanted}`, label);
}

function checkNodes(working, usual, { nodes = {} }) {
  const isPerOpset = Object.values(nodes).some((value) => typeof value === "object");
  for (const [opset, counts] of Object.entries(isPerOpset ? nodes : { [usual.opset]: nodes })) {
    const conversion = working.find((each) => each.opset === Number(opset));
    check(!conversion && "does not convert, so has no nodes to count", `opset ${opset}`);
    const types = allNodes(conversion.model.graph).map(({ opType }) => opType);
    for (const [type, wanted] of Object.entries(counts)) {
      const count = types.filter((each) => type === "*" || each === type).length;
      check(count !== wanted && `${count} ${type}, expected ${wanted}: ${types}`, conversion.label);
    }
  }
}

async function checkRuns({ runs, expect }, { bytes, model, label }, optimize) {
  const inputs = inputsOf(model);
  const names = `${inputs.map(({ name }) => name)}`;
  const paddleNames = `${Object.keys(runs[0].inputs)}`;
  const differs = !expect.options?.rename && names !== paddleNames;
  check(differs && `the inputs are (${names}), Paddle's are (${paddleNames})`, label);

  const feeds = runs.map((run) => Object.values(run.inputs));
  const results = await runModel(bytes, feeds, { optimize }).catch((error) =>
    check(error.message.replace(/\s+/g, " "), `${label}: ONNX Runtime`),
  );
  for (const [i, outputs] of results.entries()) {
    const where = `${label}, run ${i + 1}`;
    check(outputsDifference(outputs, runs[i].outputs, expect, runs[i].nearby), where);
    const tensors = [...feeds[i], ...outputs];
    const values = [...inputs, ...model.graph.output].map((value, k) => ({
      name: value.name,
      declared: declaredShape(value),
      shape: tensors[k].shape,
    }));
    const isJudged = ({ declared, shape }) => !expect.any_rank || declared?.length === shape.length;
    check(declarationDifference(values.filter(isJudged)), where);
  }
}

/**
 * Throws at the first fault, and otherwise gives the names of the case's Paddle operators.
 * `onModels` receives every ONNX file, before any is judged.
 */
export async function replay(recorded, { onModels = () => {}, run = true } = {}) {
  const { expect } = recorded;
  const conversions = await convertAtEveryOpset(recorded);
  const converted = conversions.filter(({ bytes }) => bytes);
  const usual = converted.find(({ opset }) => opset >= defaultOpset) ?? conversions.at(-1);
  const plain = await convertCase(recorded, { opset: usual.opset, noOptimize: true });
  onModels([...converted, plain].filter(({ bytes }) => bytes));
  if (expect.refuses) {
    checkRefusal(conversions, expect.refuses);
    return [];
  }

  const working = checkOpsetRange(conversions, expect);
  check(!plain.bytes && listed(errorsOf(plain)), plain.label);
  checkWarnings([...working, plain], expect);
  const runnable = [...working.filter(isRunnable), plain];
  const alwaysRun = [usual, ...runnable.slice(-2)];
  let previous = Buffer.alloc(0);
  for (const each of [...working, plain]) {
    each.model = decodeModel(each.bytes);
    checkStamp(each);
    const graph = graphBytes(each.model);
    const isNew = runnable.includes(each) && !graph.equals(previous);
    if (run && (isNew || alwaysRun.includes(each))) await checkRuns(recorded, each, each === usual);
    previous = graph;
  }
  checkNodes(working, usual, expect);
  return usual.report.operators.map(({ name }) => name);
}
