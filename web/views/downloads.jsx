// The buttons that save the result, or say why they cannot.

import { lostSource, save } from "../files/save.js";
import { t } from "../language.js";
import { Button, Icon } from "./controls.jsx";

/**
 * @import { Conversion } from "../../wasm/browser.js"
 * @import { Converter } from "../converter.js"
 */

/** @param {Conversion | null} result */
function filesOf(result) {
  return result ? [{ path: result.name, data: result.onnx }, ...result.externalData] : [];
}

/**
 * @param {Converter} converter
 * @param {number} index
 */
async function download(converter, index) {
  const file = filesOf(await converter.settledResult())[index];
  if (!file) return converter.notify({ key: "download.none" });
  const { model, matching } = converter.state;
  const sources = (model ? [model, ...(matching.get(model) ?? [])] : []).flatMap(
    ({ entries }) => entries,
  );
  const name = await lostSource(file.data, sources);
  if (name) converter.notify({ key: "download.lost", values: { name } });
  else save(file);
}

/** @param {{ converter: Converter }} props */
export function Downloads({ converter }) {
  return filesOf(converter.state.result).map(({ path }, index) => (
    <Button key={path} class="primary large download" onClick={() => download(converter, index)}>
      <Icon name="download" />
      <span>{t("status.download", { name: path })}</span>
    </Button>
  ));
}
