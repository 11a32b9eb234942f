// The whole page.

import { useEffect } from "preact/hooks";
import graphAddress from "../graph/graph.jsx?address";
import { language, loadExplanations, t } from "../language.js";
import trialAddress from "../trial/trial.jsx?address";
import { Intake } from "./intake.jsx";
import { Masthead } from "./masthead.jsx";
import { ModelCard } from "./model.jsx";
import { OnDemand } from "./on-demand.jsx";
import { OptionsCard } from "./options.jsx";
import { Status } from "./status.jsx";

/** @import { Converter } from "../converter.js" */

/** @param {{ converter: Converter, redraw: () => void }} props */
export function Page({ converter, redraw }) {
  const { state } = converter;
  const report = state.result?.report ?? state.inspection ?? state.report;
  const isKnown = report && report.inputs.length + report.operators.length > 0;
  useEffect(() => {
    if (state.parts.length > 0) loadExplanations().then((isNew) => isNew && redraw());
  }, [state.phase, language()]);
  return (
    <>
      <Masthead redraw={redraw} />
      <main>
        <div class="hero">
          <h1>{t("page.heading")}</h1>
          <p>{t("page.lead")}</p>
        </div>
        <Intake converter={converter} />
        <Status converter={converter} />
        <OptionsCard converter={converter} />
        {isKnown && (
          <div class="columns">
            <section id="trial" class="card trial" aria-label={t("trial.heading")}>
              <OnDemand address={trialAddress} converter={converter} />
            </section>
            <ModelCard state={state} report={report} />
            <section id="graph" class="card graph" aria-label={t("graph.heading")}>
              <OnDemand address={graphAddress} converter={converter} />
            </section>
          </div>
        )}
        <dl class="promises">
          {
            /** @type {const} */ (["private", "formats", "clear"]).map((name) => (
              <div key={name}>
                <dt>{t(`promise.${name}`)}</dt>
                <dd>{t(`promise.${name}.text`)}</dd>
              </div>
            ))
          }
        </dl>
      </main>
      <footer>
        <a href="./NOTICE.txt">{t("page.notices")}</a>
      </footer>
    </>
  );
}
