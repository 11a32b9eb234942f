// A drawing with its search, selection and keys.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { t } from "../language.js";
import { Button, Icon } from "../views/controls.jsx";
import { Canvas } from "./canvas.js";
import { keptBoxes } from "./diagram.js";
import { Inspector } from "./inspector.jsx";
import { Shapes } from "./shapes.jsx";

/**
 * @import { ComponentChildren } from "preact"
 * @import { Box } from "./diagram.js"
 * @import { Drawing } from "./layout-worker.js"
 */

const ZOOM_STEP = 1.3;
const NONE = -1;

/**
 * @param {Drawing | null} drawing
 * @param {(box: Box) => unknown} test
 */
const boxesWhere = (drawing, test) =>
  drawing?.boxes.flatMap((box, index) => (test(box) ? index : [])) ?? [];

/**
 * A box is found by its operator, its layer, its results, and the weights and constants that it reads.
 * @param {Drawing | null} drawing
 * @param {string} text
 */
function search(drawing, text) {
  const plain = (/** @type {string} */ words) => words.toLowerCase().replace(/\s/g, "");
  const wanted = plain(text);
  return boxesWhere(wanted ? drawing : null, ({ title, node, inputs, outputs }) => {
    const given = inputs.flatMap((name) => {
      const { weight, constant } = drawing?.values.get(name) ?? {};
      return weight || constant ? [name, constant] : [];
    });
    return [title, node?.layer, ...outputs, ...given].some((name) =>
      plain(name ?? "").includes(wanted),
    );
  });
}

/**
 * @param {{ drawing: Drawing | null, children: ComponentChildren, placeholder: ComponentChildren,
 *   cut?: string[], onCut?: (names: string[]) => void, sought?: { operator: string } | null }} props
 */
export function Viewer({ drawing, children, placeholder, cut = [], onCut, sought }) {
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [canvas, setCanvas] = useState(/** @type {Canvas | null} */ (null));
  const [rows, setRows] = useState([0, 0]);
  const [selected, select] = useState(NONE);
  const [text, setText] = useState("");
  const matches = useMemo(() => search(drawing, text), [drawing, text]);
  const blocked = useMemo(() => boxesWhere(drawing, ({ node }) => node?.blocked), [drawing]);
  const kept = useMemo(() => drawing && keptBoxes(drawing, cut), [drawing, cut.join()]);

  /** Selects the next of some boxes, going round at the ends. */
  const step = (/** @type {number[]} */ among, direction = 1, from = selected) => {
    const next =
      direction > 0
        ? (among.find((index) => index > from) ?? among[0])
        : (among.findLast((index) => index < from) ?? among.at(-1));
    select(next ?? NONE);
    if (drawing && next !== undefined) canvas?.reveal(drawing.centres[next]);
  };

  useLayoutEffect(() => setCanvas(new Canvas(Object(element.current), setRows)), []);
  useLayoutEffect(() => canvas?.resize(drawing ?? { width: 1, height: 1 }), [canvas, drawing]);
  // Another option seldom changes the graph, and the visitor's place in it is then kept.
  useLayoutEffect(() => {
    select(NONE);
    if (!drawing?.boxes.length) return;
    canvas?.resetZoom();
    const first = drawing.centres.reduce((a, b) => (b.y < a.y ? b : a));
    canvas?.reveal(drawing.centres[blocked[0]] ?? first);
  }, [canvas, drawing?.boxes.length, !onCut]);
  useLayoutEffect(() => step(matches, 1, NONE), [text]);
  useEffect(() => {
    if (!sought || !drawing) return;
    const named = boxesWhere(drawing, ({ node }) => node?.operator === sought.operator);
    const culprits = named.filter((index) => blocked.includes(index));
    step(culprits.length > 0 ? culprits : named);
    element.current?.focus({ preventScroll: true });
  }, [sought, !drawing]);
  useLayoutEffect(() => {
    const onKey = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && close();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const close = () => {
    if (document.activeElement?.closest(".inspector")) element.current?.focus();
    select(NONE);
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (event.ctrlKey || event.metaKey || !(direction || factor)) return;
    event.preventDefault();
    if (factor) canvas?.zoomBy(factor);
    else
      step(
        boxesWhere(drawing, () => true),
        direction,
      );
  };
  const position = { index: matches.indexOf(selected) + 1 || "–", count: matches.length };
  const box = drawing?.boxes[selected];
  return (
    <>
      <div class="toolbar">
        {children}
        {blocked.length > 0 && (
          <Button class="danger" onClick={() => step(blocked)}>
            {t("graph.blocked")}
          </Button>
        )}
        <span class="hint" role="status">
          {text.trim() && (matches.length > 0 ? t("graph.matches", position) : t("graph.nothing"))}
        </span>
        <input
          type="search"
          placeholder={t("graph.search")}
          aria-label={t("graph.search")}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={({ key, shiftKey }) => key === "Enter" && step(matches, shiftKey ? -1 : 1)}
        />
      </div>
      <div class="stage">
        <div
          class="canvas"
          tabindex={0}
          role="application"
          aria-label={t("graph.canvas")}
          ref={element}
          onKeyDown={onKeyDown}
        >
          <svg aria-hidden="true">
            {drawing && (
              <Shapes
                {...{ drawing, rows, selected, matches, cut }}
                kept={kept?.includes(true) ? kept : null}
                onSelect={select}
              />
            )}
          </svg>
        </div>
        <Zoom canvas={canvas} />
        {placeholder}
        <div class="inspector" aria-live="polite">
          {box && <Inspector {...{ box, cut, onCut }} values={drawing.values} onClose={close} />}
        </div>
      </div>
    </>
  );
}

/** @param {{ canvas: Canvas | null }} props */
function Zoom({ canvas }) {
  return (
    <div class="zoom">
      <Button aria-label={t("graph.zoomIn")} onClick={() => canvas?.zoomBy(ZOOM_STEP)}>
        <Icon name="plus" />
      </Button>
      <Button aria-label={t("graph.zoomOut")} onClick={() => canvas?.zoomBy(1 / ZOOM_STEP)}>
        <Icon name="minus" />
      </Button>
      <Button aria-label={t("graph.fit")} onClick={() => canvas?.fitWidth()}>
        <Icon name="fit" />
      </Button>
    </div>
  );
}
