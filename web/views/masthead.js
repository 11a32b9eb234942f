// The switches for the language and the theme.

import { byId, fill, icon } from "../dom.js";
import { otherLanguage, switchLanguage } from "../language.js";
import { recall, remember } from "../preferences.js";

/** @param {() => void} onLanguageChange */
export function setUpMasthead(onLanguageChange) {
  const language = byId("language");
  const offerLanguage = () => {
    ({ tag: language.lang, name: language.textContent } = otherLanguage());
  };
  language.onclick = () => {
    switchLanguage();
    offerLanguage();
    onLanguageChange();
  };
  offerLanguage();

  const theme = fill(byId("theme"), icon("moon"));
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = recall("theme");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const applyTheme = () => {
    if (chosen) document.documentElement.dataset.theme = chosen;
    theme.setAttribute("aria-pressed", String(isDark()));
  };
  theme.onclick = () => {
    chosen = isDark() ? "light" : "dark";
    remember("theme", chosen);
    applyTheme();
  };
  system.onchange = applyTheme;
  applyTheme();
}
