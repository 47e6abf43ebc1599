// Notes: the list, or the one that the address names.

import { go, reload, toNote, toSession, withParams } from "../address.js";
import { CONFLICT, get, item, send } from "../api.js";
import { h } from "../dom.js";
import { capitalized, date } from "../format.js";
import { bindKeys, bindListKeys } from "../keys.js";
import { markdown } from "../markdown/blocks.js";
import { editNote, newNote, TYPES } from "../ui/editor.js";
import { authorFact, facts, typeFact } from "../ui/facts.js";
import { choice, followForm, valuesOf } from "../ui/filters.js";
import { askToForget } from "../ui/forgetting.js";
import { icon, iconButton } from "../ui/icons.js";
import { markWords } from "../ui/marking.js";
import { pager } from "../ui/pager.js";
import { attempt, backLink, empty, toast } from "../ui/states.js";
import { notesHeading, noteTabs } from "./note-tabs.js";

const KEYS = ["e", "p", "r", "x"];

export const notes = (view) => (view.params.id ? oneNote(view) : allNotes(view));

async function allNotes({ params, project, signal }) {
  const show = params.show === "closed" ? "closed" : "active";
  const draw = (all) => all.map((note) => card(note, project, { changed: () => list.refresh(note.id) }));
  const list = pager({ path: "notes", name: "notes", signal, draw, none });
  const form = h(
    "form.filters",
    { "aria-label": "Filters" },
    params.tag && choice("tag", "Tag", { "": "Any tag" }, params.tag),
    choice("type", "Type", { "": "Any type", ...TYPES }, params.type),
  );
  async function create() {
    const note = await newNote();
    if (!note) return;
    if (show === "active" && !Object.values(valuesOf(form)).some(Boolean)) await list.refresh(note.id);
    else go(withParams("/notes"));
  }
  followForm(form, signal, (values) => list.load({ ...values, show }));
  bindListKeys(list.element, signal, KEYS);
  bindKeys({ n: create, i: () => go(withParams("/inbox")) }, signal);
  await list.load({ ...valuesOf(form), show });
  const add = h("button.button.primary", { onclick: create, title: "New note (n)" }, icon("plus"), "New note");
  return {
    title: "Notes",
    content: [notesHeading(add), h("div.tab-bar", noteTabs(show, project.waiting), form), list.element],
  };
}

async function oneNote({ params, project, signal }) {
  const { note } = await get(item("notes", params.id), {}, signal);
  const forgotten = () => go(withParams("/notes"), { replace: true });
  const element = card(note, project, { changed: reload, forgotten });
  markWords(element, params.mark);
  bindListKeys(element, signal, KEYS);
  return {
    title: note.title,
    content: [
      backLink("/notes", "Notes"),
      h("h1.unseen", note.title),
      element,
      h("p.footnote", "Kept in ", h("code", note.path)),
    ],
    shown: () => element.focus(),
  };
}

function none({ show, type, tag }) {
  if (type || tag) return empty("note", "No note fits this filter", "Choose another.");
  if (show === "closed")
    return empty("check", "No closed notes", "Notes come here when they are resolved or superseded, or lapse.");
  const advice = "Write down a preference, a decision or a lesson, and your agent is told when it matters.";
  return empty("note", "No notes yet", advice);
}

function card(note, project, { changed, forgotten = changed }) {
  const isActive = note.status === "active";
  const patch = (changes, { version }) =>
    send("PATCH", item("notes", note.id), { ...changes, version }, { project: project.root });
  const set = (changes, done) =>
    attempt(async () => {
      try {
        const saved = await patch(changes, note);
        const before = Object.fromEntries(Object.keys(changes).map((name) => [name, note[name]]));
        const undo = () => patch(before, saved.note).then(() => [toast("Undone"), reload()]);
        toast(done, isActive && undo);
      } catch (error) {
        if (error.status !== CONFLICT) throw error;
        toast("This note had changed on disk, so it was left alone. This is how it stands now.");
      }
      await changed();
    });
  const edit = () => editNote(note).then(changed);
  const forget = async () => (await askToForget("note", note.id, project)) && forgotten();
  const tools = [
    iconButton("edit", "Edit", edit, "e"),
    note.pinned
      ? iconButton("pin", "Unpin", set({ pinned: false }, "Unpinned"), "p")
      : iconButton("pin", "Pin", set({ pinned: true }, "Pinned"), "p"),
    isActive
      ? iconButton("check", "Resolve", set({ status: "resolved" }, "Resolved. It is under Closed."), "r")
      : iconButton("undo", "Reopen", set({ status: "active" }, "Reopened"), "r"),
    iconButton("forget", "Forget", attempt(forget), "x"),
  ];
  return h(
    "article.card",
    { tabindex: -1, "data-item": true, "aria-label": note.title },
    h("header", stateFacts(note), h("div.tools", tools)),
    markdown(note.text),
    linkFacts(note),
  );
}

function stateFacts({ type, pinned, status, is_global: isGlobal, author, teammate, written_by: writer }) {
  return facts(
    typeFact(type),
    pinned && h("span.kind", icon("pin"), "Pinned"),
    status !== "active" && h("span.tag", capitalized(status)),
    isGlobal && "All projects",
    authorFact(teammate, writer),
    author === "agent" && "Saved by an agent",
  );
}

function linkFacts({ id, updated, tags, paths, sources, supersedes, superseded_by: successor }) {
  const link = (href, ...label) => h("a", { href }, label);
  const path = (each) => [icon("file"), h("span.clipped", each)];
  return facts(
    h("a", { href: toNote(id), "data-key": "Enter", title: "Open the note" }, date(updated) || "Open"),
    tags.map((tag) => link(withParams("/notes", { tag }), `#${tag}`)),
    paths.map((file) =>
      /[*{]/.test(file) ? h("span", path(file)) : link(withParams("/sessions", { file }), path(file)),
    ),
    sources.map((turn) => link(toSession(turn), icon("source"), "Source")),
    supersedes && link(toNote(supersedes), "Replaces an earlier note"),
    successor && link(toNote(successor), "Replaced by a later note"),
  );
}
