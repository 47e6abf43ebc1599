// Now: what the next session will be given, and the place to put it right.

import { currentParams, reload, setParams } from "../address.js";
import { get, item } from "../api.js";
import { fill, h } from "../dom.js";
import { number } from "../format.js";
import { bindKeys, bindListKeys } from "../keys.js";
import { inline } from "../markdown/inline.js";
import { actions } from "../now/actions.js";
import { messageBox } from "../now/message.js";
import { corrections, knowHow, members, threads } from "../now/panels.js";
import { formatted } from "../now/sheet.js";
import { icon } from "../ui/icons.js";
import { attempt, copy, empty, heading, HOW_TO_BEGIN } from "../ui/states.js";

const FROM_FILE =
  "Sessions are given `context.md` as it stands, so its lines cannot be corrected here. `recall save` writes it anew.";

const notice = (text) => h("p.notice", inline(text));

export async function now({ project, signal }) {
  const [head, notices, chooser, sessions, made] = Array.from({ length: 5 }, () => h("div"));
  const others = h("div.now-after");
  const sheet = h("article.sheet.panel", { "aria-label": "What the next session will be given" });
  const act = actions(refresh);
  const message = messageBox(project, act);
  const body = h("div.now-body", sheet, h("div.now-beside", chooser, message.element, sessions, made), others);
  const view = h("div.now", head, notices, body);
  let briefing, latest;

  /** Everything is drawn from a new answer after each change, so that the page shows what a session would get. */
  async function refresh() {
    if (signal.aborted) return reload(); // Undo was pressed after the user had moved on
    const asked = (latest = Promise.all([get("now", {}, signal), get("how", {}, signal)]));
    const [answer, how] = await asked;
    if (asked !== latest) return;
    briefing = answer;
    keepingPlace(view, () => {
      const warnings = [...project.warnings, ...briefing.warnings, briefing.text && briefing.is_from_file && FROM_FILE];
      fill(notices, warnings.filter(Boolean).map(notice));
      const canChoose = briefing.text && !briefing.is_from_file && briefing.resume !== "off";
      fill(chooser, canChoose && threads(briefing, act));
      fill(others, knowHow(how, briefing, act));
      fill(made, corrections(briefing, act));
      message.show(briefing);
      drawSheet();
    });
    attempt(() => drawSessions(asked))(); // not awaited: their titles need the index, which may have to be made
  }

  async function drawSessions(asked) {
    const found =
      briefing.session && (await get(item("threads", briefing.session), { thread: briefing.thread }, signal));
    if (asked === latest) keepingPlace(view, () => fill(sessions, found && members(found, act)));
  }

  function drawSheet() {
    const about = "What the next session will be given";
    if (!briefing.text) return [fill(head, heading("Now", about)), fill(sheet, nothingYet(briefing))];
    const isExact = currentParams().as === "text";
    const mode = (value, label) => {
      const onclick = () => [setParams({ as: value }), keepingPlace(view, drawSheet)];
      return h("button", { onclick, "aria-pressed": `${Boolean(value) === isExact}` }, label);
    };
    const buttons = [mode("", "Formatted"), mode("text", "Exact text")];
    const modes = h("div.segments", { role: "group", "aria-label": "Show as" }, buttons);
    const size = h("strong", `about ${number(briefing.tokens)} tokens`);
    const copyButton = h(
      "button.button",
      { onclick: copy(briefing.text), "aria-label": "Copy" },
      icon("copy"),
      h("span.wide", "Copy"),
    );
    const onclick = () => chooser.querySelector("button")?.focus();
    const open = briefing.threads.length;
    const jump = open > 1 && chooser.firstChild && h("button.button.to-threads", { onclick }, `${open} threads`);
    fill(head, heading("Now", [about, ": ", size], jump, modes, copyButton));
    fill(sheet, isExact ? h("pre.exact", briefing.text) : formatted(briefing, act));
  }

  await refresh();
  bindListKeys(view, signal, ["d", "s", "n"]);
  bindKeys({ m: message.focus }, signal);
  return { title: "Now", content: view, refresh };
}

/** What was unfolded stays so, and the focus stays on its line or, if that has gone, moves to the next. */
function keepingPlace(view, draw) {
  const focused = document.activeElement;
  const part = focused.closest(".now > *:not(.now-body), .now-body > *");
  const selector = focused.closest("[data-item]") ? "[data-item]" : "button";
  const isUsable = (each) => each.checkVisibility() && !each.disabled && !each.closest(".tools");
  const candidates = () => [...(part?.querySelectorAll(selector) ?? [])].filter(isUsable);
  const place = candidates().indexOf(focused.closest(selector));
  const following = selector === "button" ? [] : candidates().slice(place);
  const onward = following.map(({ textContent }) => textContent);
  const open = [...view.querySelectorAll("details[open]")].map(({ className }) => className);
  draw();
  for (const fold of view.querySelectorAll("details")) if (open.includes(fold.className)) fold.open = true;
  if (place < 0 || isUsable(focused.closest(selector))) return;
  const drawn = candidates();
  const same = onward.map((text) => drawn.find(({ textContent }) => textContent === text)).find(Boolean);
  (same ?? drawn[place] ?? drawn.at(-1))?.focus();
}

function nothingYet({ resume }) {
  if (resume === "off") return empty("now", "Sessions start without a handoff", "The setting `resume` is `off`.");
  return empty("now", "Nothing to hand over yet", HOW_TO_BEGIN);
}
