// The filters that sessions and search share.

import { setParams } from "../address.js";
import { h, options } from "../dom.js";

const PAUSE_MS = 120;
const AGES = { "": "Any time", today: "Today", "7d": "Last 7 days", "30d": "Last 30 days", "1y": "Last year" };
const DATES = "dates";
const DAY = /^\d{4}-\d\d-\d\d$/;

export const isFiltered = ({ agent, branch, since, until, file }) => Boolean(agent || branch || since || until || file);

/** A value from the address that is not among `labels` is added to them, so that no filter acts unseen. */
export function choice(name, label, labels, value = "") {
  const all = Object.hasOwn(labels, value) ? labels : { ...labels, [value]: value };
  return h("select", { name, "aria-label": label }, options(all, value));
}

export const searchField = (label, attributes) =>
  h("input", { type: "search", placeholder: label, "aria-label": label, ...attributes });

export function filterFields(params, project) {
  const text = (name, label) => searchField(label, { name, value: params[name], spellcheck: "false" });
  return [
    choice("agent", "Agent", { "": "Any agent", ...project.agents }, params.agent),
    timeFields(params),
    text("branch", "Branch"),
    text("file", "Changed file"),
  ];
}

/** An age, or two dates. Only the fields of one are part of the form at a time. */
function timeFields({ since = "", until = "" }) {
  const hasDates = DAY.test(until) || DAY.test(since);
  const ages = choice("since", "When", { ...AGES, [DATES]: "Between dates…" }, hasDates ? DATES : since);
  const day = (name, label, value) =>
    h("label", label, h("input", { name, type: "date", value: DAY.exec(value)?.[0] }));
  const days = [day("since", "From", since), day("until", "Until", until)];
  const dates = h("fieldset.dates", { "aria-label": "Dates" }, days);
  function follow() {
    dates.hidden = dates.disabled = ages.value !== DATES;
    ages.name = dates.hidden ? "since" : "";
  }
  ages.addEventListener("input", follow);
  follow();
  return [ages, dates];
}

export const valuesOf = (form) => ({ until: "", ...Object.fromEntries(new FormData(form)) });

/** The values with days as moments in the browser's zone, in which the page shows times. The server's may be another. */
export function inLocalTime({ since = "", until = "", ...others }) {
  const midnight = (day, later = 0) => new Date(day.setHours(24 * later, 0, 0, 0)).toJSON();
  const start = (text, later) => (DAY.test(text) && midnight(new Date(`${text}T00:00`), later)) || text;
  return { ...others, since: since === "today" ? midnight(new Date()) : start(since), until: start(until, 1) };
}

/** Whenever the user changes `form`, puts its values in the address and hands them to `apply`. */
export function followForm(form, signal, apply) {
  let timer;
  const changed = (event) => {
    event.preventDefault();
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (signal.aborted) return;
      setParams(valuesOf(form));
      apply(valuesOf(form));
    }, PAUSE_MS);
  };
  form.autocomplete = "off";
  form.addEventListener("input", changed);
  form.addEventListener("submit", changed);
}
