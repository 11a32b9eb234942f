// The switches for the language and the theme.

import icon from "../icon.svg";
import { otherLanguage, switchLanguage, t } from "../language.js";
import { recall, remember } from "../preferences.js";
import { Button, Icon } from "./controls.jsx";

const system = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;
dataset.theme = recall("theme") ?? "";

/** @param {{ redraw: () => void }} props */
export function Masthead({ redraw }) {
  const isDark = dataset.theme ? dataset.theme === "dark" : system.matches;
  const { tag, name } = otherLanguage();
  system.onchange = redraw;
  const onLanguage = () => {
    switchLanguage();
    redraw();
  };
  const onTheme = () => {
    dataset.theme = isDark ? "light" : "dark";
    remember("theme", dataset.theme);
    redraw();
  };
  return (
    <header class="masthead">
      <span class="brand">
        <img src={icon} alt="" width="28" height="28" />
        p2o-wasm
      </span>
      <Button id="language" class="quiet" lang={tag} onClick={onLanguage}>
        {name}
      </Button>
      <Button class="quiet" aria-label={t("page.dark")} aria-pressed={isDark} onClick={onTheme}>
        <Icon name="moon" />
      </Button>
    </header>
  );
}
