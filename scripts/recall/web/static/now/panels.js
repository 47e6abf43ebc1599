// What stands beside the handoff: the open threads, the commands and pitfalls, and the corrections so far.

import { h } from "../dom.js";
import { capitalized, day } from "../format.js";
import { withCode } from "../markdown/inline.js";
import { authorFact, branchFact, facts } from "../ui/facts.js";
import { iconButton } from "../ui/icons.js";
import { sessionRows } from "../ui/thread.js";
import { item, keepButton, strikeButton, turnLink } from "./sheet.js";

const AT_FIRST = 4;

export const panel = (title, ...content) => h("section.side", { "aria-label": title }, h("h2.label", title), content);

/** The first few rows, and the rest folded away unless row number `needed` is among them. */
function firstFew(name, rows, needed = 0) {
  if (rows.length <= AT_FIRST + 1) return rows;
  const rest = rows.slice(AT_FIRST);
  return [
    rows.slice(0, AT_FIRST),
    h(`details.more-${name}`, { open: needed >= AT_FIRST }, h("summary", `${rest.length} more`), rest),
  ];
}

export function threads({ threads: open, thread: leading }, act) {
  const chosen = open.find((thread) => thread.is_chosen)?.id ?? "";
  const button = ({ id, title, state, time, branch, teammate }) =>
    h(
      "button.thread",
      { "aria-pressed": `${id === leading}`, onclick: () => id === chosen || act.choose(id, chosen) },
      h("span.thread-title", withCode(title)),
      facts(
        id === leading && h("span.kind", id === chosen ? "Your choice" : "Leads"),
        authorFact(teammate),
        capitalized(state),
        day(time),
        branchFact(branch),
      ),
    );
  const finisher = ({ id }) => iconButton("check", "Finish thread", () => act.finish(id));
  const row = (thread) => h("div.with-button", button(thread), finisher(thread));
  const advice = open.length ? "Choose where the next session starts." : "None: all the work is finished.";
  const leadingPlace = open.findIndex(({ id }) => id === leading);
  const rows = firstFew("threads", open.map(row), leadingPlace);
  const reset = chosen && h("button.link", { onclick: () => act.choose("", chosen) }, "Let Recall choose");
  return panel("Open threads", h("p.hint", advice), rows, reset);
}

export const members = ({ sessions }, act) =>
  sessions.length > 1 && panel("Sessions in this thread", firstFew("members", sessionRows(sessions, act.separate)));

/** Those that the next session is not given at its start, and so are not on the sheet. */
export function knowHow(how, { lines }, act) {
  const given = new Set(lines.flatMap(({ sentences }) => sentences));
  const [commands, pitfalls] = [how.commands, how.pitfalls].map((all) => all.filter(({ text }) => !given.has(text)));
  const row = ({ purpose, text, turn }) => {
    const keep = () => act.keep(purpose ? `${capitalized(purpose)}: ${text}` : text, [turn]);
    const content = h("p", purpose && h("span.detail", `${capitalized(purpose)} `), withCode(text));
    return item(content, [
      strikeButton(() => act.mark("struck", { line: text })),
      keepButton(keep),
      turn && turnLink(turn, [text]),
    ]);
  };
  return [
    commands.length && panel("More commands", firstFew("commands", commands.map(row))),
    pitfalls.length && panel("More pitfalls", firstFew("pitfalls", pitfalls.map(row))),
  ];
}

export function corrections({ corrections: made }, act) {
  const row = ({ id, kind, text }) =>
    h(
      "div.correction.with-button",
      h(
        "p",
        h("span.detail", `${capitalized(kind === "apart" ? "separated" : kind)} `),
        h(kind === "struck" ? "s" : "span", withCode(text)),
      ),
      iconButton("undo", "Put it back", () => act.takeBack(id)),
    );
  return made.length && panel("Corrections", firstFew("corrections", made.map(row)));
}
