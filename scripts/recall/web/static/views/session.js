// One session, as a conversation.

import { go, listAsLeft, reload, toSession } from "../address.js";
import { get, item } from "../api.js";
import { fill, h } from "../dom.js";
import { count, moment, sessionTitle } from "../format.js";
import { bindListKeys } from "../keys.js";
import { withCode } from "../markdown/inline.js";
import { actions } from "../now/actions.js";
import { newNote } from "../ui/editor.js";
import { agentFact, authorFact, branchFact, facts, outcome, undoneFact } from "../ui/facts.js";
import { askToForget } from "../ui/forgetting.js";
import { icon, iconButton } from "../ui/icons.js";
import { markWords } from "../ui/marking.js";
import { markQuoted } from "../ui/quoted.js";
import { attempt, backLink, copy } from "../ui/states.js";
import { sessionRows } from "../ui/thread.js";
import { sessions } from "./sessions.js";
import { conversation } from "./turn.js";

const TURNS_A_PAGE = 20;

export const session = (view) => (view.params.id ? oneSession(view) : sessions(view));

async function oneSession({ params, project, signal }) {
  const found = await get(item("sessions", params.id), { offset: params.offset, limit: TURNS_A_PAGE }, signal);
  if (found.project !== project.root) {
    go(toSession(params.id, { project: found.project }), { replace: true }); // as from a note for all projects
    return null;
  }
  const title = sessionTitle(found.title);
  const articles = found.page.map((turn, place) => turnArticle(turn, found.offset + place, found, project));
  const turns = h("div.turns", articles);
  const pageLink = (offset, label) => h("a.button.more", { href: toSession(found.session, { offset }) }, label);
  bindListKeys(turns, signal, ["n", "x"]);
  return {
    title,
    content: [
      header(title, found, project),
      threadOf(found.session, signal),
      found.offset && pageLink(Math.max(found.offset - TURNS_A_PAGE, 0), count(found.offset, "earlier turn")),
      turns,
      found.next && pageLink(found.next, count(found.turns - found.next, "later turn")),
    ],
    shown(isReturn) {
      const focused = turns.querySelector(".focused");
      const reveal = focused && (markQuoted(focused, params.at) ?? markWords(focused, params.mark));
      if (!focused || isReturn) return;
      focused.focus({ preventScroll: true });
      if (reveal) reveal();
      else if (focused !== turns.firstChild) focused.scrollIntoView();
    },
  };
}

function header(title, found, project) {
  const { session: id, author, teammate, agent, branch, started, turns, undone, file_count: files, reopen } = found;
  const forget = async () =>
    (await askToForget("session", id, project)) && go(listAsLeft("/sessions").address, { replace: true });
  return h(
    "header.session-head",
    h(
      "div.actions",
      backLink("/sessions", "Sessions"),
      h("button.button.quiet", { onclick: attempt(forget) }, icon("forget"), "Forget session"),
    ),
    h("h1", withCode(title)),
    outcome(found.ending),
    facts(
      authorFact(teammate || author.replace(/ <.*/, ""), author),
      agentFact(agent, project),
      branchFact(branch),
      moment(started),
      count(turns, "turn"),
      undoneFact(undone, `${undone} undone`),
      files && `${count(files, "file")} changed`,
    ),
    reopen &&
      h("div.reopen", h("code.clipped", reopen), iconButton("copy", "Copy the command that reopens it", copy(reopen))),
  );
}

/** It is filled later, since working out the threads may take longer than reading the session. */
function threadOf(session, signal) {
  const element = h("div.thread-of");
  const { separate } = actions(async () => reload());
  attempt(async () => {
    const { title, sessions: all } = await get(item("threads", session), {}, signal);
    const summary = h("summary", `One of ${all.length} sessions in the thread “`, withCode(title), "”");
    fill(element, all.length > 1 && h("details", summary, sessionRows(all, separate)));
  })();
  return element;
}

function turnArticle(turn, place, found, project) {
  async function forget() {
    if (!(await askToForget("turn", turn.id, project))) return;
    const neighbour = found.page[place - found.offset + 1] ?? found.page[place - found.offset - 1];
    const address = found.turns > 1 ? toSession(neighbour?.id ?? found.session) : listAsLeft("/sessions").address;
    go(address, { replace: true });
  }
  const note = () => newNote({ text: selectionIn(article) || gist(turn), sources: [turn.id] });
  const article = h(
    `article.turn${turn.id === found.focus ? ".focused" : ""}${turn.undone ? ".undone" : ""}`,
    { tabindex: -1, "data-item": true, "aria-label": `Turn ${place + 1}` },
    h(
      "header",
      facts(
        h("h2", `Turn ${place + 1}`),
        undoneFact(turn.undone),
        moment(turn.time),
        turn.branch !== found.branch && branchFact(turn.branch),
      ),
      h(
        "div.tools",
        iconButton("note", "Make a note", note, "n"),
        iconButton("forget", "Forget this turn", attempt(forget), "x"),
      ),
    ),
    conversation(turn.entries, found.teammate || "You"),
  );
  return article;
}

function selectionIn(element) {
  const selection = getSelection();
  return element.contains(selection.anchorNode) ? selection.toString().trim() : "";
}

/** What a note starts from when nothing is selected: the opening of the agent's report, or else the prompt. */
function gist({ entries }) {
  const said = entries.findLast(({ kind }) => kind === "reply") ?? entries.find(({ text }) => text);
  return said?.text.split("\n\n")[0] ?? "";
}
