// The playground's own words.

import { useContext } from "preact/hooks";
import { LanguageContext } from "../../viewer/words";
import { en } from "./en";
import { vi } from "./vi";

export type Labels = typeof en;
export type Notice = keyof Labels["notices"];

export const LABELS = { en, vi };
export const useLabels = (): Labels => LABELS[useContext(LanguageContext)];
