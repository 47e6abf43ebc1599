// The text that a session is given, line by line, with what can be done to each.

import { toNote, toSession, withParams } from "../address.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { withCode } from "../markdown/inline.js";
import { icon, iconButton } from "../ui/icons.js";
import { fingerprints } from "../ui/quoted.js";

const LINE = /^( *)(#{1,2} |- |> ?)?(.*)$/s;
const DETAILS = /\(\w+, [^()]{0,300}note [^()]{1,200}\)$|(?<=^Handoff from session \S+ )\(.*\)$/;
const BEHIND_GOAL = /\(a model's words\)|— (late(r|st) request: )?“/;
const FENCE = /^<\/?recalled-memory>$/;
const ESCAPED = /\\(<(?=[A-Za-z/!?]))|^\\(#)/g;
const STYLES = { "# ": "title", "- ": "bullet", ">": "quoted", "> ": "quoted" };
const SECTIONS = { Goal: "goal", "What happened": "timeline", "Written by a model": "written" };
const NARROW = matchMedia("(width < 40rem)"); // where a line grows when it has the focus
const AGENTS = /^(Agent|Plan)$/; // a finished thread's last words are not indented
const BACKGROUND = ["# Notes", "# How this project is run"];

/**
 * The work comes first here, though a session is given the notes and commands before it. The words to the model around
 * the memory are folded away. The exact text has all in place.
 */
export function formatted(briefing, act) {
  const { lines, thread } = briefing;
  const opening = lines.findIndex(({ text }) => FENCE.test(text));
  const start = lines.findIndex(({ text }, place) => place > opening && !text);
  const isContent = ({ text }) => text && !FENCE.test(text);
  const [introduction, memory] = [lines.slice(0, start).filter(isContent), lines.slice(start).filter(isContent)];
  const framing = introduction.map(({ text }) => h("p", text));
  const isBackground = ([{ text }]) => BACKGROUND.includes(text);
  const all = sectionsOf(memory).toSorted((one, other) => isBackground(one) - isBackground(other));
  const written = all.find(([{ text }]) => text === "## Written by a model") ?? [];
  const context = { thread, act, writtenIn: written.find(({ turn }) => turn)?.turn };
  return [
    thread && legend(),
    all.map((own) => section(own, context)),
    leftOut(briefing),
    h("details.framing", h("summary", "How it is introduced to the model"), framing),
  ];
}

/** The lines under each heading, with it. */
function sectionsOf(lines) {
  const all = [];
  for (const line of lines) {
    if (/^##? /.test(line.text) || !all.length) all.push([]);
    all.at(-1).push(line);
  }
  return all;
}

function section(lines, context) {
  const kind = SECTIONS[lines[0].text.slice(3)];
  if (kind === "goal" && lines[1]?.marks.includes("done")) lines[1] = { ...lines[1], thread: context.thread };
  const isModels = kind !== "written" && lines.some(({ turn }) => turn && turn === context.writtenIn);
  const [heading, ...rows] = lines.map((line, place) => row(line, lines[place - 1], kind, context));
  if (isModels) heading.append(h("span.by-model", lines.every(byModel(context)) ? "by a model" : "partly by a model"));
  return h(`div.part${kind ? `.${kind}` : ""}`, heading, rows);
}

const byModel = (context) => (line) => !line.turn || line.turn === context.writtenIn;

function legend() {
  const named = (glyph, effect) => [" ", h("span", icon(glyph), effect)];
  return h(
    "p.legend.hint",
    "Pick a line to",
    named("check", "mark it done,"),
    named("strike", "strike it,"),
    named("note", "keep it or"),
    named("source", "see its turn"),
  );
}

function leftOut({ notes_left_out: amount, recall_notes: setting }) {
  if (!amount) return null;
  const link = h("a", { href: withParams("/notes") }, count(amount, "note"));
  const advice = {
    on: "A session starts with those that fit its work, and gets others when they come up. Pin one to include it.",
    start: "A session starts with those that fit its work. Pin one to include it.",
    off: "The setting `recall_notes` is `off`.",
  };
  return h("p.footnote", link, amount === 1 ? " is" : " are", " left out. ", withCode(advice[setting]));
}

function row(line, before, kind, context) {
  const [, indent, mark, escaped] = LINE.exec(line.text);
  const words = escaped.slice(line.speaker && line.speaker.length + 2).replace(ESCAPED, "$1$2");
  if (mark === "## ") return h("h3.label", words);
  const end = (kind === "goal" ? BEHIND_GOAL : DETAILS).exec(words)?.index ?? words.length;
  const details = end < words.length && h("span.detail", withCode(words.slice(end)));
  const goesOn = indent && line.speaker === before?.speaker && line.turn === before.turn;
  const speaker =
    line.speaker && h(goesOn ? "span.unseen" : "span.speaker", withCode(line.speaker), h("span.unseen", ": "));
  const content = h(mark === "# " ? "h2" : "p", speaker, withCode(words.slice(0, end)), details);
  const isAside = ["timeline", "written"].includes(kind) && !line.turn && !indent; // Recall's own words, or a heading
  const element =
    mark === "- " && !isAside ? item(content, tools(line, words, content, context)) : h("div.line", content);
  const voice =
    kind === "timeline" && (line.speaker ? (indent || AGENTS.test(line.speaker) ? "agents" : "users") : "deed");
  element.classList.add(isAside ? "remark" : voice || (STYLES[mark] ?? "caption"));
  element.style.setProperty("--depth", kind ? 0 : indent.length / 2);
  return element;
}

/** `whole` is the thread that the line stands for, as a goal does, or a line in a list of open threads. */
function tools(line, words, content, { thread, act }) {
  const { text, turn, turns, note, marks, thread: whole, words: said, sentences } = line;
  if (note)
    return [
      iconButton("check", "Resolve the note", () => act.resolve(note), "d"),
      source(toNote(note), "Open the note"),
    ];
  const mark = (kind) => () => act.mark(kind, { line: text, thread, turn, sentences: selected(sentences, content) });
  return [
    whole
      ? iconButton("check", "Finish thread", () => act.finish(whole), "d")
      : marks.includes("done") && iconButton("check", "Mark done", mark("done"), "d"),
    marks.includes("struck") && strikeButton(mark("struck")),
    keepButton(() => act.keep(said || words, turns)),
    turn && turnLink(whole ? turns.at(-1) : turn, sentences), // a goal's request, since no turn shows its title
  ];
}

/** Those of a line's sentences that the selection touches. None stands for all. */
function selected(sentences, content) {
  const selection = getSelection();
  if (selection.isCollapsed || !content.contains(selection.getRangeAt(0).commonAncestorContainer)) return [];
  const before = selection.getRangeAt(0).cloneRange();
  before.setStart(content, 0);
  const end = `${before}`.length;
  const start = end - `${selection.getRangeAt(0)}`.length;
  let place = 0;
  return sentences.filter((sentence) => {
    const shown = h("p", withCode(sentence)).textContent;
    const found = content.textContent.indexOf(shown, place);
    if (found >= 0) place = found + shown.length;
    return found >= 0 && found < end && place > start;
  });
}

/** A line that the keys move to. Enter follows its link. */
export function item(content, buttons) {
  // The keys act on the line that has the focus, so it follows the mouse, unless the user is typing or selecting.
  const onpointermove = ({ buttons: held }) =>
    held ||
    NARROW.matches ||
    document.activeElement.matches("textarea, select") ||
    line.focus({ preventScroll: true, focusVisible: false });
  const onpointerleave = ({ pointerType }) => pointerType === "mouse" && !NARROW.matches && line.blur();
  const attributes = { tabindex: -1, "data-item": true, onpointermove, onpointerleave };
  const line = h("div.line", attributes, content, h("div.tools", buttons));
  return line;
}

export const strikeButton = (strike) =>
  iconButton("strike", "Strike as wrong: the line, or the sentence that you have selected", strike, "s");
export const keepButton = (keep) => iconButton("note", "Keep as note", keep, "n");
export const turnLink = (turn, sentences) =>
  source(toSession(turn, { at: fingerprints(sentences) }), "Open the turn that this came from");

const source = (href, label) =>
  h("a.icon-button", { href, "aria-label": label, title: label, "data-key": "Enter" }, icon("source"));
