// Icons and buttons.

/** @import { ComponentProps } from "preact" */

const ICONS = {
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M7 7l10 10M17 7L7 17",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  drop: "M12 3v10M8 9.5l4 4 4-4M4 14v4a2 2 0 002 2h12a2 2 0 002-2v-4",
  alert: "M12 6v7.5M12 18v.01",
  file: "M7 3h7l5 5v11a2 2 0 01-2 2H7a2 2 0 01-2-2V5a2 2 0 012-2zM13 3v6h6",
  folder: "M3 7a2 2 0 012-2h4l2 2.5h8a2 2 0 012 2V17a2 2 0 01-2 2H5a2 2 0 01-2-2z",
  moon: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  spinner: "M12 4a8 8 0 018 8",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** @param {ComponentProps<"button">} props */
export function Button(props) {
  return <button type="button" {...props} />;
}

/** @param {{ label: string, onClick: () => void }} props */
export function CloseButton({ label, onClick }) {
  return (
    <Button class="quiet small" aria-label={label} onClick={onClick}>
      <Icon name="close" />
    </Button>
  );
}

/**
 * A button that asks for files. The browser's own control speaks the browser's language.
 * @param {ComponentProps<"button"> & { input?: Record<string, unknown>,
 *   onFiles: (files: File[]) => void }} props
 */
export function FileButton({ input, onFiles, ...props }) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onChange = ({ currentTarget }) => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = ""; // Or a file of the same name could not be chosen again.
    onFiles(files);
  };
  return (
    <>
      <Button {...props} onClick={(event) => Object(event.currentTarget.nextSibling).click()} />
      <input type="file" hidden {...input} onChange={onChange} />
    </>
  );
}
