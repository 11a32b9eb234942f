// The control for each kind of option.

import { useMemo } from "preact/hooks";
import { t, wordsFor } from "../language.js";
import { rowsOf } from "../options/draft.js";
import { namesFor } from "../options/names.js";
import { CloseButton, FileButton } from "./controls.jsx";
import { labelOf } from "./field.jsx";

/**
 * @import { ComponentChildren, ComponentProps } from "preact"
 * @import { Option } from "../../wasm/options/schema.js"
 * @import { Converter } from "../converter.js"
 * @import { Row } from "../options/draft.js"
 *
 * @typedef {{ id: string, "aria-describedby"?: string, "aria-invalid"?: boolean }} Attributes
 * @typedef {{ field: Option, converter: Converter, attributes: Attributes }} Props
 */

/**
 * @param {Option} field
 * @returns {(props: Props) => ComponentChildren}
 */
export function controlOf(field) {
  if (field.kind.startsWith("switch")) return Switch;
  if (/^(names|shapes)$|Pairs$/.test(field.kind)) return Rows;
  if (/^(dictionary|file)/.test(field.kind)) return OneFile;
  return choicesOf(field) ? Choice : OneText;
}

/** @param {Option} field */
function choicesOf({ range, choices }) {
  if (choices) return choices;
  return range && Array.from({ length: range[1] - range[0] + 1 }, (_, i) => `${range[0] + i}`);
}

/** @param {Props} props */
export function Switch({ field: { name }, converter, attributes }) {
  return (
    <input
      type="checkbox"
      {...attributes}
      checked={Boolean(converter.state.draft[name])}
      onChange={({ currentTarget }) => converter.commit({ [name]: currentTarget.checked })}
    />
  );
}

/** @param {Props} props */
export function Choice({ field, converter, attributes }) {
  const { name } = field;
  return (
    <select
      {...attributes}
      aria-label={labelOf(field)}
      value={String(converter.state.draft[name] ?? "")}
      onChange={({ currentTarget }) => converter.commit({ [name]: currentTarget.value })}
    >
      <option value="">{wordsFor(`option.${name}.unset`) ?? t("field.unset")}</option>
      {choicesOf(field)?.map((choice) => (
        <option key={choice} value={choice}>
          {wordsFor(`option.${name}.${choice}`) ?? choice}
        </option>
      ))}
    </select>
  );
}

/**
 * @param {ComponentProps<"input"> & { label: string, onText: (text: string) => void,
 *   onEnter: () => void, onLeave?: (next: Element | null) => void }} props
 */
export function TextBox({ label, onText, onEnter, onLeave, ...attributes }) {
  return (
    <input
      type="text"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      autocapitalize="off"
      autocomplete="off"
      {...attributes}
      onInput={({ currentTarget }) => onText(currentTarget.value)}
      onBlur={({ relatedTarget }) => onLeave?.(/** @type {Element | null} */ (relatedTarget))}
      onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && onEnter()}
    />
  );
}

/** @param {Props} props */
function OneText({ field, converter, attributes }) {
  return (
    <TextBox
      {...attributes}
      label={labelOf(field)}
      placeholder={field.example}
      value={String(converter.state.draft[field.name] ?? "")}
      onText={(text) => converter.edit({ [field.name]: text })}
      onEnter={() => converter.commit()}
      onLeave={() => converter.commit()}
    />
  );
}

/** @param {{ files: File[], multiple?: boolean, onFiles: (files: File[]) => void }} props */
function Picker({ files, multiple, onFiles }) {
  return (
    <div>
      <FileButton class="picker" input={{ multiple }} onFiles={onFiles}>
        <span>{files.map(({ name }) => name).join(", ") || t("field.file")}</span>
      </FileButton>
    </div>
  );
}

/** @param {Props} props */
function OneFile({ field: { name }, converter, attributes }) {
  const file = converter.state.draft[name];
  const files = file instanceof File ? [file] : [];
  const onFiles = (/** @type {File[]} */ [chosen]) => converter.commit({ [name]: chosen });
  return (
    <div id={attributes.id} class={file ? "row" : "row blank"}>
      <Picker files={files} onFiles={onFiles} />
      <CloseButton label={t("options.none")} onClick={() => onFiles([])} />
    </div>
  );
}

/**
 * Rows of a name and a value, or of a name alone. The last row is always there to be filled.
 * @param {Props} props
 */
function Rows({ field, converter, attributes: { id, ...attributes } }) {
  const { name, kind } = field;
  const { state } = converter;
  const filled = rowsOf(state.draft, name);
  /** @type {(index: number, changes: Partial<Row>) => void} */
  const edit = (index, changes) => {
    const rows = [...rowsOf(converter.state.draft, name)];
    rows[index] = { ...(rows[index] ?? { key: "", value: "" }), ...changes };
    converter.edit({ [name]: rows });
  };
  const suggestions = useMemo(
    () => namesFor(name, state).map((value) => <option key={value} value={value} />),
    [state.inspection, state.diagnostics],
  );
  const rows = [...filled, { key: "", value: "" }].map(({ key, value }, index) => {
    const rowId = `${id}-${index}`;
    // Half a row is no fault while the visitor moves on to the other half.
    const onLeave = (/** @type {Element | null} */ next) =>
      (next?.matches(`#${rowId} :is(input, .picker)`) && !(key && value)) || converter.commit();
    const onFiles = (/** @type {File[]} */ files) => {
      edit(index, { value: files });
      converter.commit();
    };
    return (
      <div key={rowId} id={rowId} class={index < filled.length ? "row" : "row blank"}>
        <TextBox
          {...attributes}
          label={wordsFor(`option.${name}.key`) ?? t("field.name")}
          list={`${id}-names`}
          value={key}
          onText={(text) => edit(index, { key: text })}
          onEnter={() => converter.commit()}
          onLeave={onLeave}
        />
        {kind === "sourcePairs" && (
          <Picker files={[...(value || [])].map(Object)} multiple onFiles={onFiles} />
        )}
        {kind !== "sourcePairs" && kind !== "names" && (
          <TextBox
            {...attributes}
            label={wordsFor(`option.${name}.value`) ?? t("field.value")}
            value={String(value)}
            onText={(text) => edit(index, { value: text })}
            onEnter={() => converter.commit()}
            onLeave={onLeave}
          />
        )}
        <CloseButton
          label={t("options.remove")}
          onClick={() => converter.commit({ [name]: filled.toSpliced(index, 1) })}
        />
      </div>
    );
  });
  return (
    <div id={id} class="rows">
      {rows}
      <datalist id={`${id}-names`}>{suggestions}</datalist>
    </div>
  );
}
