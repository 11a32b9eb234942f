/**
 * Firefox and WebKit, as Debian ships them. Playwright drives only its own builds of those, so each
 * opens a page of ours that asks for tasks, and runs them on a frame of the same origin.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { webkitPath } from "../../scripts/lib/tools.js";

const COMMANDS = {
  Firefox(profile, url) {
    // Everything here is at 127.0.0.1, so this keeps Firefox from calling home.
    fs.writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
    return ["firefox-esr", "--headless", "--no-remote", "--profile", profile, url];
  },
  WebKit: (_, url) => ["xvfb-run", "--auto-servernum", webkitPath(), url],
};
export const OTHER_ENGINES = process.platform === "linux" ? Object.keys(COMMANDS) : [];

const RUNNER = `<!doctype html><iframe width="1200" height="800"></iframe><script type="module">
  const frame = document.querySelector("iframe");
  for (let answer = {}; ; ) {
    const { url, code } = await (await fetch("task", { method: "POST", body: JSON.stringify(answer) })).json();
    await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: url }));
    const run = async () => ({ value: await eval(code)(frame.contentWindow) });
    answer = await run().catch((error) => ({ error: String(error) }));
  }
</script>`;

/** Gives `run(url, (window, value) => ..., value)` and `close()`. */
export function launch(engine, server) {
  let idle = deferred();
  server.routes[`/${engine}/index.html`] = (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(RUNNER);
  server.routes[`/${engine}/task`] = async (request, response) =>
    idle.resolve({ response, ...(await json(request)) });

  const profile = fs.mkdtempSync(join(tmpdir(), "p2o-browser-"));
  const [program, ...words] = COMMANDS[engine](profile, `${server.origin}/${engine}/`);
  const env = {
    ...process.env,
    HOME: profile,
    TMPDIR: profile,
    LANG: "en_US.UTF-8",
    LANGUAGE: "en",
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  const browser = spawn(program, words, { env, stdio: "ignore", detached: true });
  const ended = once(browser, "exit");
  // In a group of its own, it would outlive tests that are interrupted.
  const stop = () => browser.exitCode ?? browser.signalCode ?? process.kill(-browser.pid);
  process.on("exit", stop);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  const nextAnswer = () =>
    Promise.race([
      idle.promise,
      ended.then(() => Promise.reject(new Error(`${engine} has ended`))),
    ]);

  return {
    async run(url, task, value) {
      const { response } = await nextAnswer();
      idle = deferred();
      response.end(
        JSON.stringify({ url, code: `(window) => (${task})(window, ${JSON.stringify(value)})` }),
      );
      const answer = await nextAnswer();
      if (answer.error) throw new Error(answer.error);
      return answer.value;
    },
    async close() {
      stop();
      await ended;
      fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

function deferred() {
  let resolve;
  return {
    promise: new Promise((given) => {
      resolve = given;
    }),
    resolve,
  };
}
