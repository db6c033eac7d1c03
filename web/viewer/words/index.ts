// The viewer's own words. Those of the tables and the verdicts come from the library, already translated.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { en } from "./en";
import { vi } from "./vi";

/** Every language must have all that English has, or the type checker objects. */
export type Words = typeof en;
export type Language = "en" | "vi";

export const LanguageContext = createContext<Language>("en");
export const useWords = (): Words => ({ en, vi })[useContext(LanguageContext)];
