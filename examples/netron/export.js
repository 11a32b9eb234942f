// Gives Netron "Export to ONNX" and "Show as ONNX" for the Paddle model that is open.

import { convert, listModels } from "p2o-wasm";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {new () => any} Host Netron's. */
export const withOnnxExport = (Host) =>
  class extends Host {
    /**
     * Netron calls this with the file to show, and all that were picked or dropped with it.
     * @param {File} file
     * @param {File[]} files
     */
    async _open(file, files) {
      const models = await listModels(files).catch(() => []);
      const program = files.find(({ name }) => name === models[0]?.name);
      // Of a program and its weights, Netron would show whichever comes first.
      if (program && !models.some(({ name }) => name === file.name)) file = program;
      byId("paddle").hidden = true;
      await super._open(file, files);
      byId("paddle").hidden = models.length === 0;

      /** @param {(result: import("p2o-wasm").Conversion) => Promise<void>} use */
      const converting = (use) => () =>
        convert(files, { model: file.name })
          .then(use)
          .catch((error) => this.message(error.message, true, "OK"));

      byId("export").onclick = converting(async ({ onnx, name, externalData }) => {
        await this.export(name, onnx);
        for (const { path, data } of externalData) await this.export(path, data);
      });

      byId("show").onclick = converting(async ({ onnx, name, report }) => {
        const result = new File([onnx], name);
        await super._open(result, [result]);
        const origins = new Map(report.nodes.map((node) => [node.name, node]));
        /** @param {{ nodes: any[] }} graph */
        const describe = (graph) => {
          for (const node of graph.nodes) {
            const { paddleOperator, place } = origins.get(node.name) ?? {};
            if (paddleOperator) node.description = `Paddle: ${paddleOperator}, ${place}`;
            const attributes = [...node.attributes, ...(node.blocks ?? [])];
            for (const { type, value } of attributes) if (type === "graph") describe(value);
          }
        };
        this._view.model.modules.forEach(describe);
      });
    }
  };
