// What the model is: its format, inputs, outputs and operators.

import { Fragment } from "preact";
import { formatBytes, formatCount, formatShape } from "../format.js";
import { t } from "../language.js";
import { cutOf, nmsInputs } from "../options/names.js";

/**
 * @import { Report, Tensor } from "../../wasm/browser.js"
 * @import { State } from "../converter.js"
 */

/** @param {{ state: State, report: NonNullable<State["report"]> }} props */
export function ModelCard({ state, report }) {
  const { inputs, outputs, operators } = report;
  const converted = state.result?.report;
  const isDynamic = [...inputs, ...outputs].some(({ shape }) => formatShape(shape).includes("?"));
  const nodes = [...Map.groupBy(converted?.nodes ?? [], ({ type }) => type)];
  return (
    <section id="model" class="card model" aria-labelledby="model-heading">
      <h2 id="model-heading">{t("model.heading")}</h2>
      <Facts report={report} converted={converted} />
      <Tensors caption={t("model.inputs")} tensors={inputs} />
      <Tensors caption={t("model.outputs")} tensors={outputs} roles={rolesOf(state)} />
      {isDynamic && <p class="hint">{t("model.dynamic")}</p>}
      <Tally title={t("model.operators")} operators={operators} open />
      {converted && (
        <Tally
          title={t("model.nodes")}
          operators={nodes.map(([name, { length }]) => ({ name, count: length, supported: true }))}
        />
      )}
    </section>
  );
}

/**
 * For each output, whether it is boxes or scores, once a detector stops before NMS.
 * @param {State} state
 */
function rolesOf(state) {
  const { result, draft, inspection } = state;
  const pairs = result && draft.noNms && inspection ? nmsInputs(inspection) : [];
  return cutOf(state).map((name) => {
    const pair = pairs.find((names) => names.includes(name));
    return pair && t(pair[0] === name ? "model.boxes" : "model.scores");
  });
}

/** @param {{ report: NonNullable<State["report"]>, converted?: Report }} props */
function Facts({ report: { format, paddleVersion, weights, files }, converted }) {
  const version = paddleVersion ?? (format === "pir" ? "3" : null);
  const amount = { size: formatBytes(weights.bytes), count: formatCount(weights.count) };
  const rows = [
    [t("model.format"), format && t(`model.${format}`)],
    [t("model.version"), version ? `Paddle ${version}` : t("model.version.unknown")],
    [t("model.weights"), t("model.weights.value", amount)],
    [t("model.config"), files.config],
    [t("model.dictionary"), files.dictionary],
    ["ONNX", converted && t("model.onnx", { opset: converted.opset, ir: converted.irVersion })],
  ].filter(([, value]) => value);
  return (
    <dl class="facts">
      {rows.map(([term, value]) => (
        <Fragment key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** @param {{ caption: string, tensors: Tensor[], roles?: (string | undefined)[] }} props */
function Tensors({ caption, tensors, roles }) {
  return (
    tensors.length > 0 && (
      <table class="tensors">
        <caption>{caption}</caption>
        <tbody>
          {tensors.map(({ name, dtype, shape }, index) => (
            <tr key={name}>
              <th scope="row">
                {name} {roles?.[index] && <span class="tag">{roles[index]}</span>}
              </th>
              <td class="muted">{dtype}</td>
              <td title={shape?.join(", ")}>{formatShape(shape, "×")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    )
  );
}

/** @param {{ title: string, operators: Report["operators"], open?: boolean }} props */
function Tally({ title, operators, open }) {
  const total = operators.reduce((sum, { count }) => sum + count, 0);
  const sorted = operators.toSorted(
    (a, b) => Number(a.supported) - Number(b.supported) || b.count - a.count,
  );
  return (
    <details class="tally" open={open}>
      <summary>
        {title} <b>{formatCount(total)}</b>
      </summary>
      <ul>
        {sorted.map(({ name, count, supported }) => (
          <li key={name} data-tone={supported ? undefined : "error"}>
            {name} <b>{formatCount(count)}</b> {!supported && t("model.blocks")}
          </li>
        ))}
      </ul>
    </details>
  );
}
