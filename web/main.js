// Connects the views to the converter.

import { listOperators } from "../wasm/browser.js";
import { Converter } from "./converter.js";
import { byId } from "./dom.js";
import { filesToKeep, rootOf } from "./files.js";
import { translatePage } from "./language.js";
import { TestRun } from "./test-run/view.js";
import { showCommand } from "./views/command.js";
import { GraphCard } from "./views/graph-card.js";
import { pickFiles, setUpIntake, showFiles } from "./views/intake.js";
import { setUpMasthead } from "./views/masthead.js";
import { showModel } from "./views/model.js";
import { OptionsForm } from "./views/options.js";
import { showProgress, showStatus } from "./views/status.js";

/**
 * @import { State } from "./converter.js"
 * @import { Entry } from "./files.js"
 */

const converter = new Converter({ onChange: render, onProgress: showProgress });
const form = new OptionsForm(() => converter.setOptions(form.read()));
const graph = new GraphCard((name) => form.endAt(name));
const testRun = new TestRun();

/** @type {import("./views/status.js").Actions} */
const actions = {
  cancel: () => converter.cancel(),
  retry: () => converter.setOptions(form.read()),
  pickFiles,
  linkWeights: () => form.turnOn("linkWeights"),
  openOptions: () => form.open(),
  showOperator: (name) => graph.showOperator(name),
  chooseModel(name) {
    if (converter.state.model) form.forgetModel();
    converter.setModel(name, form.read());
  },
};

/** @param {State} state */
function render(state) {
  const wasEmpty = document.body.dataset.phase === "empty";
  const hadFocus = byId("intake").contains(document.activeElement);
  document.body.dataset.phase = state.phase;
  showFiles(state.entries, (root) => hold(state.entries.filter((entry) => rootOf(entry) !== root)));
  showStatus(state, actions);
  showCommand(state);
  showModel(state);
  form.suggest(state.inspection);
  graph.show(state.inspection);
  testRun.show(state.result);
  if (hadFocus && wasEmpty !== (state.phase === "empty")) {
    byId(wasEmpty ? "status-heading" : "pick-files").focus();
  }
}

/**
 * @param {Entry[]} kept
 * @param {Entry[]} [added]
 */
function hold(kept, added = []) {
  const { inspection, report } = converter.state;
  if (kept.length === 0 && (inspection || report?.format)) form.forgetModel();
  converter.setFiles([...kept, ...added], form.read());
}

/** Batches are taken in the order they came, however long each takes to list. */
let arrivals = Promise.resolve();

/**
 * @param {Promise<Entry[]> | Entry[]} batch
 * @param {boolean} [startsAfresh]
 */
function take(batch, startsAfresh = false) {
  arrivals = arrivals
    .then(async () => {
      // A large folder or archive takes a while to list, and the old result must not look current.
      document.body.classList.add("listing");
      const added = await batch;
      hold(startsAfresh ? [] : await filesToKeep(converter.state, added), added);
    })
    .catch((error) => converter.refuseFiles(error))
    .finally(() => document.body.classList.remove("listing"));
}

/** Loads the converter ahead of the first drop, and then keeps the page for offline use. */
async function prepare() {
  await listOperators();
  await navigator.serviceWorker?.register("./service-worker.js");
}

translatePage();
setUpMasthead(() => render(converter.state));
setUpIntake({ take, clear: () => hold([]) });
// A conversion reports it if the converter is missing, and does without the service worker.
prepare().catch(() => {});
