import { effect, signal } from "@preact/signals";
import type { Finding, Text } from "../engine/engine";

/** Browsers that forbid storage throw at the mere mention of it. */
export function stored(key: string): string | null {
  try {
    return localStorage.getItem(`tallyline.${key}`);
  } catch {
    return null;
  }
}

export function store(key: string, value: string): boolean {
  try {
    localStorage.setItem(`tallyline.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export const korean = signal((stored("language") ?? navigator.language).startsWith("ko"));
export const dark = signal(stored("theme") ? stored("theme") === "dark" : prefersDark.matches);

prefersDark.addEventListener("change", () => {
  if (!stored("theme")) dark.value = prefersDark.matches;
});

effect(() => {
  document.documentElement.lang = korean.value ? "ko" : "en";
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

/** The page's own words, in the language on screen. */
export const t = (english: string, inKorean: string): string => (korean.value ? inKorean : english);
/** The core's words. */
export const say = (text: Text): string => t(text.en, text.ko);
export const message = (finding: Finding): string => t(finding.message, finding.message_ko);

const grouped = new Intl.NumberFormat("en");
export const count = (number: number): string => grouped.format(number);

/** An exact decimal with its thousands marked. It stays a string, so nothing is rounded. */
export const amount = (text: string): string =>
  /^-?\d+(\.\d+)?$/.test(text) ? text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")) : text;

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}
