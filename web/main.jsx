// Connects the views to the converter.

import { render } from "preact";
import { listOperators } from "../wasm/browser.js";
import { Converter } from "./converter.js";
import { language, t } from "./language.js";
import { steadily } from "./steady.js";
import { acceptDrops } from "./views/intake.jsx";
import { Page } from "./views/page.jsx";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));

const redraw = steadily(() => {
  document.documentElement.lang = language();
  document.title = t("page.title");
  document.body.dataset.phase = converter.state.phase;
  render(<Page converter={converter} redraw={redraw} />, root);
});
const converter = new Converter(redraw);

/** Loads the converter ahead of the first drop, and then keeps the page for offline use. */
async function prepare() {
  await listOperators();
  await navigator.serviceWorker?.register("./service-worker.js");
}

redraw();
acceptDrops(converter);
// A conversion reports it if the converter is missing, and does without the service worker.
prepare().catch(() => {});
