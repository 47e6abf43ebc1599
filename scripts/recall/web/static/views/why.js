// The reasons for a file, a line or a commit.

import { go, toFile, toSession, withParams } from "../address.js";
import { BAD_REQUEST, get } from "../api.js";
import { h } from "../dom.js";
import { count, date } from "../format.js";
import { bindListKeys } from "../keys.js";
import { withCode } from "../markdown/inline.js";
import { agentFact, authorFact, branchFact, facts } from "../ui/facts.js";
import { searchField } from "../ui/filters.js";
import { icon } from "../ui/icons.js";
import { fingerprints } from "../ui/quoted.js";
import { empty, heading } from "../ui/states.js";

const LIMIT = 20;
const FORMS = "FILE, FILE:LINE or COMMIT";
const UNASKED = { file: "", refusal: { message: "Name a file, a line or a commit", remedy: `Give ${FORMS}.` } };

export async function why({ params: { target = "" }, project, signal }) {
  const field = searchField("File, line or commit", { name: "target", value: target, placeholder: FORMS });
  function onsubmit(event) {
    event.preventDefault();
    go(toFile(field.value));
  }
  const { file, reasons = [], remarks = [], has_more: hasMore, refusal } = await answer(target, signal);
  const rows = reasons.map((reason) => row(reason, project));
  const list = h("div", rows);
  const href = withParams("/sessions", { file: file ? `/${file}` : target });
  const sessions = h("a.button", { href }, "Sessions that changed it");
  bindListKeys(list, signal);
  return {
    title: `Why ${target}`,
    content: [
      heading("Why", "What was asked for, and what the agent said of it", ...(file === "" ? [] : [sessions])),
      h("form", { role: "search", onsubmit }, h("div.query", icon("file"), field)),
      list,
      reasons.length
        ? [...remarks, hasMore && `Only the first ${LIMIT} are shown.`].map((text) => text && h("p.footnote", text))
        : empty("file", refusal?.message ?? "Nothing was recorded", refusal?.remedy ?? remarks.join(" ")),
    ],
    shown: () => target.trim() || field.focus(),
  };
}

/** A link may name a folder, or a file outside the project. The field stays, so that it can be put right. */
async function answer(target, signal) {
  if (!target.trim()) return UNASKED;
  try {
    return await get("why", { target, limit: LIMIT }, signal);
  } catch (refusal) {
    if (refusal.status !== BAD_REQUEST) throw refusal;
    return { refusal };
  }
}

function row({ turn, time, agent, branch, teammate, found_by: foundBy, quotes, commit, subject, lines }, project) {
  return h(
    "a.row",
    {
      href: toSession(quotes[0]?.turn ?? turn, { at: fingerprints(quotes.map(({ text }) => text)) }),
      "data-item": true,
    },
    h("h2", subject || (commit ? "A commit" : foundBy === "uncommitted" ? "Not committed" : "Changed")),
    quotes.map(({ speaker, text }) => h("p.passage", h("b", `${speaker}: `), withCode(text))),
    facts(
      commit && h("span", { title: `Found by ${foundBy}` }, icon("commit"), commit.slice(0, 7)),
      lines > 1 && count(lines, "line"),
      authorFact(teammate),
      agentFact(agent, project),
      branchFact(branch),
      date(time),
    ),
  );
}
