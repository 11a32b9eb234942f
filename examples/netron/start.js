// Starts Netron in this page from its own package, with the host that export.js extends.

import { withOnnxExport } from "./export.js";

/** @param {string} file */
const inPackage = (file) => new URL(`package/netron/${file}`, import.meta.url).href;

const response = await fetch(inPackage("index.html"));
if (response.ok) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const sheet = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: inPackage("grapher.css"),
  });
  document.head.append(sheet, ...page.querySelectorAll("style"));
  document.body.className = page.body.className;
  document.getElementById("setup")?.replaceWith(...page.body.children);

  const { Host } = await import(inPackage("browser.js"));
  const { View } = await import(inPackage("view.js"));
  class EmbeddedHost extends withOnnxExport(Host) {
    /** Netron's own also starts its web site's analytics. @param {unknown} view */
    async view(view) {
      this._view = view;
    }
    /** @param {string} id */
    worker = (id) => new Worker(inPackage(`${id}.js`), { type: "module" });
    _url = inPackage;
  }
  await new View(new EmbeddedHost()).start();
}
