// The inbox: suggested notes, to accept or dismiss.

import { reload, toSession } from "../address.js";
import { item, NOT_FOUND, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized, date } from "../format.js";
import { bindListKeys, step } from "../keys.js";
import { markdown } from "../markdown/blocks.js";
import { refreshProject } from "../sidebar.js";
import { acceptEdited, tellKept, unmake } from "../ui/editor.js";
import { facts, fileFact, typeFact } from "../ui/facts.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { attempt, empty, toast } from "../ui/states.js";
import { notesHeading, noteTabs } from "./note-tabs.js";

export async function inbox({ project, signal }) {
  const tabs = h("div.tab-bar", noteTabs("inbox", project.waiting));
  async function decided(id) {
    const [{ waiting }] = await Promise.all([refreshProject(), list.refresh(id)]);
    fill(tabs, noteTabs("inbox", waiting));
  }
  const draw = (all) => all.map((each) => card(each, { project: project.root }, decided));
  const list = pager({ path: "inbox", name: "suggestions", signal, draw, none });
  bindListKeys(list.element, signal, ["a", "e", "d"]);
  await list.load({});
  const content = [notesHeading(), tabs, list.element];
  return { title: "Inbox", content, shown: () => step(list.element, 1), refresh: decided };
}

function none() {
  const advice = "Suggestions from your sessions wait here. No agent sees one until you accept it.";
  return empty("inbox", "The inbox is clear", advice);
}

const sourceLink = (turn) => h("a", { href: toSession(turn), "data-key": "Enter" }, icon("source"), "Source");

function card(suggestion, where, decided) {
  const { id, text, type, quote, origin, sources, tags, paths, created, pinned } = suggestion;
  const button = (style, label, key, decide) => {
    const onclick = attempt(async () => {
      try {
        if ((await decide()) === null) return;
      } catch (error) {
        if (error.status !== NOT_FOUND) throw error;
        toast("That one had been decided already");
      }
      await decided(id);
    });
    const hint = h("kbd", { "aria-hidden": "true" }, key);
    return h(style, { onclick, "data-key": key, "aria-keyshortcuts": key }, label, hint);
  };
  const call = (method, body) => send(method, item("inbox", id), body, where);
  const putBack = () => call("PUT").then(() => [toast("Undone"), reload()]);
  const dismiss = () => call("DELETE").then(() => toast("Dismissed", putBack));
  const accept = (fields) =>
    call("POST", fields).then((kept) => tellKept(kept, () => unmake(kept.note, where).then(putBack)));
  const hashtags = tags.map((tag) => `#${tag}`);
  return h(
    "article.card",
    { tabindex: -1, "data-item": true, "aria-label": text.slice(0, 80) },
    h("header", facts(typeFact(type), capitalized(origin), date(created), pinned && "Will be pinned")),
    markdown(text),
    !text.includes(quote) && h("blockquote.excerpt", quote),
    facts(hashtags, paths.map(fileFact)),
    h(
      "div.actions",
      button("button.button", "Accept", "a", accept),
      button("button.button.quiet", "Edit", "e", () => acceptEdited(suggestion, accept)),
      button("button.button.quiet", "Dismiss", "d", dismiss),
      facts(sources.slice(0, 3).map(sourceLink)),
    ),
  );
}
