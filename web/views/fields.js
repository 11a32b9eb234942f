// The kinds of field that the options are made of.

import { flagOf } from "../command-line.js";
import { button, html, icon } from "../dom.js";
import { labelled, t, translated } from "../language.js";

/**
 * @import { Key } from "../language.js"
 * @typedef {{ [K in Key]: K extends `option.${infer Name}.hint` ? Name : never }[Key]} OptionName
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => unknown} read Undefined while it is unset.
 * @property {() => void} reset
 */

/** @param {OptionName} name */
function title(name) {
  return [translated("span", `option.${name}`), " ", html("code", {}, flagOf(name))];
}

/** @param {OptionName} name */
function hint(name) {
  return translated("p", `option.${name}.hint`, { id: `${name}-hint`, class: "hint" });
}

/**
 * @param {OptionName} name
 * @param {HTMLElement[]} controls
 */
function group(name, ...controls) {
  const attributes = { id: `option-${name}`, class: "field", "aria-describedby": `${name}-hint` };
  return html("fieldset", attributes, html("legend", {}, title(name)), controls, hint(name));
}

/** @param {HTMLElement} element */
export function announceChange(element) {
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {OptionName} name */
export function switchField(name) {
  const input = html("input", {
    type: "checkbox",
    id: `option-${name}`,
    "aria-describedby": `${name}-hint`,
  });
  return {
    element: html(
      "div",
      { class: "field switch" },
      input,
      html("label", { for: input.id }, title(name)),
      hint(name),
    ),
    read: () => input.checked || undefined,
    reset: () => {
      input.checked = false;
    },
    turnOn: () => input.checked || input.click(),
  };
}

/** @returns {Control} */
export function opsetField() {
  const opsets = Array.from({ length: 17 }, (_, index) => html("option", {}, String(7 + index)));
  const automatic = translated("option", "option.opset.auto", { value: "" });
  const select = html("select", labelled("option.opset"), automatic, opsets);
  return {
    element: group("opset", select),
    read: () => Number(select.value) || undefined,
    reset: () => {
      select.value = "";
    },
  };
}

/**
 * The browser's own file control speaks the browser's language, not the page's.
 * @param {boolean} multiple
 * @returns {Control}
 */
function filePicker(multiple) {
  const input = html("input", { type: "file", multiple, hidden: true });
  const opener = button({ class: "picker", onclick: () => input.click() });
  const files = () => [...(input.files ?? [])];
  const showChoice = () => {
    const names = files().map(({ name }) => name);
    opener.replaceChildren(
      names.length > 0 ? html("span", {}, names.join(", ")) : translated("span", "field.file"),
    );
  };
  input.onchange = showChoice;
  showChoice();
  return {
    element: html("div", {}, opener, input),
    read: () => (multiple && files().length > 0 ? files() : files()[0]),
    reset: () => {
      input.value = "";
      showChoice();
    },
  };
}

/**
 * @param {Key} label
 * @param {() => void} onclick
 */
function removeButton(label, onclick) {
  return button({ class: "quiet small", ...labelled(label), onclick }, icon("close"));
}

/**
 * @param {OptionName} name
 * @returns {Control}
 */
export function fileField(name) {
  const picker = filePicker(false);
  const clear = removeButton("options.none", () => {
    picker.reset();
    announceChange(clear);
  });
  return { ...picker, element: group(name, html("div", { class: "row" }, picker.element, clear)) };
}

/**
 * @param {Key} label
 * @param {string} [list] The id of the suggestions.
 */
function textBox(label, list) {
  const element = html("input", {
    type: "text",
    list,
    placeholder: t(label),
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    ...labelled(label),
  });
  return { element, read: () => element.value.trim() || undefined };
}

/** Rows of a name and a value, or of a name alone. The last row is always there to be filled. */
export class RowsField {
  /** @type {{ element: HTMLElement, name: ReturnType<typeof textBox>, value: Pick<Control, "read"> | null }[]} */
  #rows = [];
  #list = html("div", { class: "rows" });
  #suggestions;
  #labels;

  /**
   * @param {OptionName} option
   * @param {Key} nameLabel
   * @param {Key} [valueLabel] "field.file" makes the value a choice of files.
   */
  constructor(option, nameLabel, valueLabel) {
    this.#labels = { nameLabel, valueLabel };
    this.#suggestions = html("datalist", { id: `${option}-suggestions` });
    this.element = group(option, this.#list, this.#suggestions);
    this.#list.oninput = () => this.#endWithBlankRow();
    this.reset();
  }

  read() {
    const filled = this.#rows.filter(({ name, value }) => name.read() && (!value || value.read()));
    if (filled.length === 0) return undefined;
    if (!this.#labels.valueLabel) return filled.map(({ name }) => name.read());
    return new Map(filled.map(({ name, value }) => [name.read(), value?.read()]));
  }

  reset() {
    this.#rows = [];
    this.#list.replaceChildren();
    this.#endWithBlankRow();
  }

  /** @param {string[]} names */
  suggest(names) {
    const options = document.createDocumentFragment();
    for (const value of names) options.append(html("option", { value }));
    this.#suggestions.replaceChildren(options);
  }

  /** @param {string} name Gets a row, unless it has one. */
  add(name) {
    if (this.#rows.some((row) => row.name.read() === name)) return;
    this.#rows[this.#rows.length - 1].name.element.value = name;
    this.#endWithBlankRow();
  }

  #endWithBlankRow() {
    if (this.#rows.length > 0 && !this.#rows.at(-1)?.name.read()) return;
    const { nameLabel, valueLabel } = this.#labels;
    const name = textBox(nameLabel, this.#suggestions.id);
    const value =
      valueLabel === "field.file" ? filePicker(true) : valueLabel ? textBox(valueLabel) : null;
    const remove = removeButton("options.remove", () => this.#remove(element));
    const element = html("div", { class: "row" }, name.element, value?.element, remove);
    this.#rows.push({ element, name, value });
    this.#list.append(element);
  }

  /** @param {HTMLElement} element */
  #remove(element) {
    this.#rows = this.#rows.filter((row) => row.element !== element);
    element.remove();
    this.#endWithBlankRow();
    this.#rows.at(-1)?.name.element.focus();
    announceChange(this.#list);
  }
}
