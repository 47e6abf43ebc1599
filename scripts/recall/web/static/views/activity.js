// Activity: turns recorded, and how often memory was recalled and searched.

import { get } from "../api.js";
import { h } from "../dom.js";
import { date, DAY_MS, number } from "../format.js";
import { empty, heading } from "../ui/states.js";

const MOST_BARS = 90;
const FEWEST_DAYS = 30;
const MEASURES = {
  turns: ["Turns recorded", "A prompt and all that followed it"],
  recalled: ["Memory recalled", "A handoff or notes given to an agent"],
  searched: ["Memory searched", "By you or by an agent"],
};

export async function activity({ signal }) {
  const { days } = await get("activity", {}, signal);
  const head = heading("Activity", "Counts only, and they stay on this machine");
  const dated = Object.entries(days)
    .map(([day, counts]) => ({ time: Date.parse(day), ...counts }))
    .filter(({ time }) => time >= 0);
  const content = dated.length
    ? Object.keys(MEASURES).map((measure) => chart(measure, dated))
    : empty("activity", "No activity yet", "It shows here after the first session.");
  return { title: "Activity", content: [head, content] };
}

/** From the first day to today, in bars of a day, or of as many weeks as it takes to keep them few. */
function span(days) {
  const last = Math.max(Math.floor(Date.now() / DAY_MS) * DAY_MS, days.at(-1)?.time ?? 0);
  const length = Math.max((last - (days[0]?.time ?? last)) / DAY_MS + 1, FEWEST_DAYS);
  const daysEach = length <= MOST_BARS ? 1 : 7 * Math.ceil(length / 7 / MOST_BARS);
  const bars = Math.ceil(length / daysEach);
  return { first: last - (bars * daysEach - 1) * DAY_MS, last, daysEach, bars };
}

function chart(measure, everyDay) {
  const days = everyDay.filter((day) => day[measure]);
  const { first, last, daysEach, bars } = span(days);
  const [title, meaning] = MEASURES[measure];
  const values = Array(bars).fill(0);
  for (const day of days) values[Math.floor((day.time - first) / DAY_MS / daysEach)] += day[measure];
  const total = values.reduce((sum, value) => sum + value);
  const most = Math.max(...values);
  const named = (time) => date(time, { timeZone: "UTC", year: "numeric" });
  const period = { 1: "a day", 7: "a week" }[daysEach] ?? `${daysEach / 7} weeks`;
  const bar = (value, place) => {
    const start = `${daysEach > 1 ? "From " : ""}${named(first + place * daysEach * DAY_MS)}`;
    const element = h("span", { title: `${start}: ${number(value)}` });
    element.style.setProperty("--share", value / (most || 1));
    return element;
  };
  const peak = most ? `At most ${number(most)} in ${period}` : "None yet";
  const description = `${title}, from ${named(first)} to ${named(last)}. ${peak}.`;
  return h(
    "section.chart.panel",
    { "data-measure": measure },
    h("header", h("div", h("h2", title), h("p", meaning)), h("div.total", h("strong", number(total)), h("p", peak))),
    most && h("div.bars", { role: "img", "aria-label": description }, values.map(bar)),
    most && h("footer", h("span", named(first)), h("span", named(last))),
  );
}
