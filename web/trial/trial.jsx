// The card that runs the result in onnxruntime-web, which is fetched only when it is needed.

import { requestOf } from "../converter.js";
import { Check } from "./check.jsx";
import { PictureTrial } from "./picture.jsx";
import styles from "./trial.css?url";
import { say } from "./words.js";

/** @param {{ converter: import("../converter.js").Converter }} props */
export default function Trial({ converter }) {
  const { result, model, picture } = converter.state;
  if (!result || !model) return <p class="hint">{say("waiting")}</p>;
  if (result.report.dataFile && result.externalData.length === 0)
    return <p class="hint">{say("weights")}</p>;
  const request = () => {
    const [source, options] = requestOf(converter.state, model);
    return { source, options };
  };
  const props = { converter, report: result.report, request };
  const takesPictures = result.report.inputs.some(({ shape }) => shape.length === 4);
  return (
    <>
      <link rel="stylesheet" href={styles} />
      {(takesPictures || picture) && <PictureTrial key={model} {...props} />}
      <Check key={model.part} {...props} />
    </>
  );
}
