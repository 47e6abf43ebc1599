// Numbers and times in words. Times are shown in the browser's zone.

export const DAY_MS = 24 * 3600 * 1000;

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const capitalized = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const baseName = (path) => path.split(/[/\\]/).findLast(Boolean) ?? path;

export const sessionTitle = (title) => title || "Untitled session";

export const clock = (time) => written(time, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export const date = (time, options) =>
  written(time, { day: "numeric", month: "short", ...yearIfOther(time), ...options });

export const moment = (time) => `${date(time)}, ${clock(time)}`;

export function day(time) {
  const midnight = (when) => new Date(when).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(Date.now()) - midnight(time)) / DAY_MS);
  return ["Today", "Yesterday"][daysAgo] ?? date(time);
}

export const weekday = (time) => written(time, { weekday: "long" });

function yearIfOther(time) {
  return new Date(time).getFullYear() === new Date().getFullYear() ? {} : { year: "numeric" };
}

function written(time, options) {
  const when = new Date(time);
  const english = navigator.languages.find((language) => /^en(-[A-Z]{2})?$/.test(language)) ?? "en-GB";
  return Number.isNaN(when.getTime()) ? "" : when.toLocaleString(english, options);
}
