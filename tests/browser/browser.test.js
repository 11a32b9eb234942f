// The suites are one test file, so that they share a browser and a server.
import "./suites/files.js";
import "./suites/matching.js";
import "./suites/mistakes.js";
import "./suites/options.js";
import "./suites/form.js";
import "./suites/graph.js";
import "./suites/trial.js";
import "./suites/page.js";
import "./suites/hosting.js";
import "./suites/embedding.js";
