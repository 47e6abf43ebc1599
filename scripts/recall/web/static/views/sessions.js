// Sessions: a timeline, newest first.

import { toSession } from "../address.js";
import { h } from "../dom.js";
import { baseName, clock, count, day, sessionTitle, weekday } from "../format.js";
import { bindListKeys } from "../keys.js";
import { withCode } from "../markdown/inline.js";
import { agentFact, authorFact, branchFact, facts, outcome, undoneFact } from "../ui/facts.js";
import { filterFields, followForm, isFiltered, valuesOf } from "../ui/filters.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { empty, heading, HOW_TO_BEGIN } from "../ui/states.js";

export async function sessions({ params, project, signal }) {
  const form = h("form.filters", { "aria-label": "Filters" }, filterFields(params, project));
  const list = pager({ path: "sessions", name: "sessions", signal, draw: (all) => byDay(all, project), none });
  followForm(form, signal, list.load);
  bindListKeys(list.element, signal);
  await list.load(valuesOf(form));
  return {
    title: "Sessions",
    content: [heading("Sessions", "Everything that was recorded, newest first"), form, list.element],
  };
}

function none(params) {
  if (isFiltered(params)) return empty("session", "No session fits these filters", "Loosen one of them.");
  return empty("session", "No sessions yet", HOW_TO_BEGIN);
}

function byDay(all, project) {
  const days = Map.groupBy(all, (session) => day(session.ended));
  return [...days].map(([name, own]) => {
    const rows = own.map((session) => row(session, project));
    return h("section.day", h("h2", name, " ", h("span", weekday(own[0].ended))), h("div", rows));
  });
}

function row(summary, project) {
  const { session, title, author, teammate, agent, branch, ended, ending, turns, undone } = summary;
  const { files, file_count: fileCount } = summary;
  const changed = fileCount === 1 ? baseName(files[0]) : count(fileCount, "file");
  return h(
    "a.row.timed",
    { href: toSession(session), "data-item": true },
    h("time.hint", { datetime: ended }, clock(ended)),
    h(
      "div",
      h("h3", withCode(sessionTitle(title))),
      outcome(ending),
      facts(
        authorFact(teammate, author),
        agentFact(agent, project),
        branchFact(branch),
        count(turns, "turn"),
        undoneFact(undone, `${undone} undone`),
        fileCount && h("span", { title: files.join("\n") }, icon("file"), h("span.clipped", changed)),
      ),
    ),
  );
}
