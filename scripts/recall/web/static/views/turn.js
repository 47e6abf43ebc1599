// A turn's entries: what was said, and between the messages what was done.

import { toFile } from "../address.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { markdown } from "../markdown/blocks.js";
import { inline } from "../markdown/inline.js";
import { icon } from "../ui/icons.js";

const USER_LABELS = { prompt: "", aside: "While the agent worked", answer: "In answer to", rejection: "Refusing" };
const BOXED_LABELS = { plan: "Plan", report: "Subagent's report", recap: "Recap", handoff: "Handoff, by a model" };
const MOST_UNFOLDED = 5;
const LONG_CHARS = 1200;
const LONG_LINES = 16;

const isAction = ({ kind }) => Object.hasOwn(ACTIONS, kind);

export function conversation(entries, speaker) {
  const runs = [];
  for (const entry of entries.filter(({ kind, text }) => (text ? kind !== "title" : !/^(task|notice)/.test(kind)))) {
    if (isAction(entry) && isAction(runs.at(-1)?.[0] ?? {})) runs.at(-1).push(entry);
    else runs.push([entry]);
  }
  return runs.map((run) => (isAction(run[0]) ? work(run) : message(run[0], speaker)));
}

function message({ kind, text, status, detail }, speaker) {
  if (kind === "cut-short") return h("p.notice", status === "interrupted" ? "Interrupted" : `Failed. ${text}`);
  if (kind === "notice")
    return h("div.plan", h("p.label", status ? "Sender unknown" : "Notice"), folded(text, h("p.typed", text)));
  if (Object.hasOwn(BOXED_LABELS, kind))
    return h("div.plan", h("p.label", BOXED_LABELS[kind]), folded(text, markdown(text)));
  if (!Object.hasOwn(USER_LABELS, kind)) return h("div.reply", h("span.unseen", "Agent:"), markdown(text));
  const label = [USER_LABELS[kind], detail].filter(Boolean).join(": ");
  const asTyped = folded(text, h("p.typed", text));
  return h("div.said", h("span.unseen", `${speaker}:`), label && h("p.context", label), asTyped);
}

function folded(text, body) {
  if (text.length < LONG_CHARS && text.split("\n").length < LONG_LINES) return body;
  body.classList.add("folded");
  const toggle = () => {
    const isFolded = body.classList.toggle("folded");
    button.textContent = isFolded ? "Show all" : "Show less";
    button.ariaExpanded = `${!isFolded}`;
  };
  const button = h("button.link", { onclick: toggle, "aria-expanded": "false" }, "Show all");
  return [body, button];
}

function work(entries) {
  const rows = entries.map((entry) => ACTIONS[entry.kind](entry));
  const list = h("ul", rows);
  return entries.length > MOST_UNFOLDED ? h("details.work", h("summary", tally(entries)), list) : h("div.work", list);
}

function tally(entries) {
  const failures = entries.filter(({ status }) => status === "failed").length;
  const kinds = [...Map.groupBy(entries, ({ kind }) => kind)]
    .filter(([kind]) => kind !== "unnamed-changes")
    .map(([kind, own]) => (kind === "push" ? "pushed" : count(own.length, kind.replace("-", " "))));
  return [kinds.join(" · "), failures && [" · ", h("span.bad", `${failures} failed`)]];
}

function action(glyph, verb, outcome, ...content) {
  const label = h("span.verb", { title: verb }, icon(glyph), h("span.unseen", verb));
  return h("li", { "data-outcome": outcome }, label, h("div", content));
}

const aside = (status) => status && h("span.aside", status);

const ACTIONS = {
  file: ({ text, status }) =>
    action("file", "Changed", "", h("a", { href: toFile(text) }, h("code", text)), aside(status)),
  commit: ({ text, detail }) =>
    action("commit", "Committed", "", text || "A commit", detail && h("code.aside", detail)),
  push: ({ text }) => action("branch", "Push", "", "Pushed ", text && h("code", text)),
  revert: ({ text }) => action("undo", "Revert", "", "Reverted ", text && h("code", text)),
  "unnamed-changes": () => action("file", "Changed", "", "Perhaps other files too"),
  "pull-request": ({ text, status }) =>
    action("branch", status ? "Merged" : "Opened", "", inline(text || "A pull request"), aside(status)),
  task: ({ text, status }) => action(status === "done" ? "check" : "task", "Task", "", text, h("span.aside", status)),
  command({ text, status, detail }) {
    const [glyph, verb] = { ok: ["check", "Ran"], failed: ["cross", "Failed"] }[status] ?? ["command", "Ran"];
    return action(glyph, verb, status, h("code.command", text), detail && h("samp", detail));
  },
};
