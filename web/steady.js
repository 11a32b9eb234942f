// Keeps the page still under the pointer. Leaving a field starts a conversion between the press
// and the release of a click, and its outcome changes the height of what stands above the form.

/**
 * @param {() => void} draw
 * @returns {() => void} Draws now, or once the press in progress has become a click.
 */
export function steadily(draw) {
  let isPressed = false;
  let isDue = false;
  /** @type {Element | null} */
  let pointed = null;

  const redraw = () => {
    isDue = isPressed;
    if (isPressed) return;
    const anchor = pointed?.closest("#options, #graph") ? pointed : null;
    const top = anchor?.getBoundingClientRect().top ?? 0;
    draw();
    if (anchor?.checkVisibility()) scrollBy(0, anchor.getBoundingClientRect().top - top);
  };
  const endPress = () => {
    isPressed = false;
    if (isDue) redraw();
  };
  // A click, if one comes, follows the release in the same turn of the event loop.
  const release = () => setTimeout(endPress);
  // Drawing during the click of a checkbox or its label would undo the tick before it is reported.
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("input, label"))) endPress();
  });
  addEventListener("change", ({ target }) => Object(target).type === "checkbox" && endPress());
  addEventListener("pointerover", ({ target }) => {
    pointed = target instanceof Element ? target : null;
  });
  // The list of a <select> takes the release for itself.
  addEventListener("mousedown", ({ button, target }) => {
    isPressed = button === 0 && !(target instanceof HTMLSelectElement);
  });
  // A scroll bar or a list of suggestions may keep the release too.
  addEventListener("pointermove", ({ buttons }) => isPressed && buttons === 0 && release());
  for (const type of ["mouseup", "dragend", "contextmenu", "blur", "input"]) {
    addEventListener(type, () => isPressed && release());
  }
  return redraw;
}
