// Search, as the user types.

import { toNote, toSession } from "../address.js";
import { fill, h } from "../dom.js";
import { baseName, count, date, sessionTitle } from "../format.js";
import { bindKeys, bindListKeys, intoList, step } from "../keys.js";
import { LINK, withCode } from "../markdown/inline.js";
import { agentFact, authorFact, branchFact, facts, struckFact, undoneFact } from "../ui/facts.js";
import { choice, filterFields, followForm, isFiltered, searchField, valuesOf } from "../ui/filters.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { empty, heading } from "../ui/states.js";

const PLACEHOLDER = "Words, a file name, or a “phrase”";
const KATAKANA = /[ァ-ヺー]+/;
const SCOPES = { "": "This project", 1: "All projects" };

export async function search({ params, project, signal }) {
  const query = searchField("Search", { name: "q", value: params.q, placeholder: PLACEHOLDER });
  const fields = h("div.filters", choice("all", "Where", SCOPES, params.all), filterFields(params, project));
  const form = h("form", { role: "search" }, h("div.query", icon("search"), query), fields);
  const announcement = h("p.unseen", { role: "status" });
  const draw = (hits) => {
    fill(announcement, `Showing ${count(hits.length, "result")}`);
    return hits.map((hit) => result(hit, project, query.value));
  };
  const list = pager({ path: "search", name: "results", signal, draw, none });
  const advice = "Ask in your own words. Put a phrase in quotes to find it exactly.";
  const invitation = empty("search", "Search sessions and notes", advice);

  // A query that grows letter by letter, or that the user comes back to, counts as one search.
  let again = Boolean(params.q);
  async function apply(values) {
    const isAsked = Boolean(values.q.trim()) || isFiltered(values);
    const loaded = isAsked && list.load({ ...values, again });
    again = isAsked;
    await loaded;
    list.element.hidden = !again;
    invitation.hidden = again;
  }

  query.addEventListener("keydown", intoList(list.element));
  followForm(form, signal, apply);
  bindListKeys(list.element, signal);
  bindKeys({ ArrowDown: () => step(list.element, 1), ArrowUp: () => step(list.element, -1) ?? query.focus() }, signal);
  await apply(valuesOf(form));
  return {
    title: "Search",
    content: [heading("Search"), form, announcement, invitation, list.element],
    shown(isReturn) {
      if (isReturn && list.element.contains(document.activeElement)) return;
      query.focus({ preventScroll: true });
      query.setSelectionRange(query.value.length, query.value.length);
    },
  };
}

function none(params) {
  const advice = isFiltered(params)
    ? "Try other words, or loosen a filter."
    : `Try other words${params.all ? "" : ", or all projects"}.`;
  return h("div", { role: "status" }, empty("search", "Nothing found", advice));
}

function result(hit, project, asked) {
  const { kind, id, title, passage, agent, branch, time, undone, struck, project: root } = hit;
  const highlights = hit.highlights.filter((span) => !isFragment(passage, span, asked));
  const words = highlights.map((span) => [...passage].slice(...span).join(""));
  const mark = [...new Set(words)].join(" ");
  const elsewhere = root !== project.root && { project: root };
  const isNote = kind === "note";
  return h(
    "a.row",
    { href: (isNote ? toNote : toSession)(id, { ...elsewhere, mark }), "data-item": true },
    !(isNote && passage.startsWith(title.replace(/…$/, ""))) && h("h2", withCode(sessionTitle(title))),
    h("p.passage", marked(passage, highlights)),
    facts(
      elsewhere && h("span.tag", baseName(root)),
      isNote && h("span.kind", icon("note"), "Note"),
      authorFact(hit.teammate, hit.author),
      agentFact(agent, project),
      branchFact(branch),
      undoneFact(undone),
      struckFact(struck),
      date(time),
    ),
  );
}

/** Japanese is searched by pairs of characters, but the プロ of プロジェクト is no match for プロバイダー. */
function isFragment(passage, [start, end], asked) {
  const characters = [...passage];
  const found = characters.slice(start, end).join("");
  const isCut = [start, end].some(
    (edge) => KATAKANA.test(characters[edge - 1] ?? "") && KATAKANA.test(characters[edge] ?? ""),
  );
  return isCut && !asked.match(new RegExp(KATAKANA, "g"))?.some((word) => found.includes(word));
}

/** The server counts characters, where JavaScript's strings count UTF-16 units. */
function marked(passage, highlights) {
  const characters = [...passage].map((character) => character.replace("`", ""));
  const lengthOf = (text) => [...text].length;
  // Of a Markdown link only the label shows, unless the match is in its address.
  for (const { 0: link, index, groups } of passage.matchAll(LINK)) {
    const start = lengthOf(passage.slice(0, index));
    const [label, end] = [start + link.indexOf("[") + 1, start + lengthOf(link)];
    const rest = label + lengthOf(groups.label);
    if (!highlights.some(([from, to]) => from < end && to > rest))
      characters.fill("", start, label).fill("", rest, end);
  }
  const between = (start, end) => characters.slice(start, end).join("");
  const marks = highlights.map(([start, end], place) => [
    between(highlights[place - 1]?.[1] ?? 0, start),
    h("mark", between(start, end)),
  ]);
  return [marks, between(highlights.at(-1)?.[1] ?? 0)];
}
