// The text that a session is given, line by line, with what can be done to each.

import { toNote, toSession, withParams } from "../address.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { withCode } from "../markdown/inline.js";
import { icon } from "../ui/icons.js";

const LINE = /^( *)(#{1,2} |- |> ?)?(.*)$/s;
const DETAILS = /\(\w+, [^()]{0,300}note [^()]{1,200}\)$|(?<=^Handoff from session \S+ )\(.*\)$/;
const FENCE = /^<\/?recalled-memory>$/;
const ESCAPED = /\\(<(?=[A-Za-z/!?]))|^\\(#)/g;
const STYLES = { "# ": "title", "- ": "bullet", ">": "quoted", "> ": "quoted" };

/** The words to the model around the memory are folded away; the exact text has them in place. */
export function formatted(briefing, act) {
  const { lines, thread } = briefing;
  const opening = lines.findIndex(({ text }) => FENCE.test(text));
  const start = lines.findIndex(({ text }, place) => place > opening && !text);
  const isContent = ({ text }) => text && !FENCE.test(text);
  const [introduction, memory] = [lines.slice(0, start).filter(isContent), lines.slice(start).filter(isContent)];
  const framing = introduction.map(({ text }) => h("p", text));
  const goal = lines[lines.findIndex(({ text }) => text === "## Goal") + 2];
  const rows = memory.map((line) =>
    row(line === goal && line.marks.includes("done") ? { ...line, thread } : line, thread, act),
  );
  return [
    thread &&
      h("p.hint", "Something wrong or finished? Pick the line to mark it done, strike it or keep it as a note."),
    rows,
    leftOut(briefing),
    h("details.framing", h("summary", "How it is introduced to the model"), framing),
  ];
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

function row(line, thread, act) {
  const [, indent, mark, escaped] = LINE.exec(line.text);
  const words = escaped.replace(ESCAPED, "$1$2");
  if (mark === "## ") return h("h3.label", words);
  const end = DETAILS.exec(words)?.index ?? words.length;
  const details = end < words.length && h("span.detail", withCode(words.slice(end)));
  const content = h(mark === "# " ? "h2" : "p", withCode(words.slice(0, end)), details);
  const element = mark === "- " ? item(content, tools(line, words, thread, act)) : h("div.line", content);
  element.classList.add(STYLES[mark] ?? "caption");
  element.style.setProperty("--depth", indent.length / 2);
  return element;
}

/** `whole` is the thread that the line stands for, as a goal does, or a line in a list of open threads. */
function tools({ text, turn, turns, note, marks, thread: whole, words: said }, words, thread, act) {
  if (note)
    return [
      tool("check", "Resolve", "Resolve the note", () => act.resolve(note), "d"),
      source(toNote(note), "Open the note"),
    ];
  return [
    whole
      ? tool("check", "Finish thread", "Finish thread", () => act.finish(whole), "d")
      : marks.includes("done") && tool("check", "Done", "Mark done", () => act.mark("done", text, thread), "d"),
    marks.includes("struck") && strikeButton(() => act.mark("struck", text, thread)),
    keepButton(() => act.keep(said || words, turns)),
    turn && turnLink(turn),
  ];
}

/** A line that the keys move to. Enter follows its link. */
export function item(content, buttons) {
  const onkeydown = ({ key, target }) => key === "Enter" && target === line && line.querySelector(".tools a")?.click();
  // The keys act on the line that has the focus, so it follows the mouse, unless the user is typing or selecting.
  const onpointermove = ({ buttons: held }) =>
    held || document.activeElement.matches("textarea, select") || line.focus({ preventScroll: true });
  const onpointerleave = ({ pointerType }) => pointerType === "mouse" && line.blur();
  const attributes = { tabindex: -1, "data-item": true, onkeydown, onpointermove, onpointerleave };
  const line = h("div.line", attributes, content, h("div.tools", buttons));
  return line;
}

export const strikeButton = (strike) => tool("strike", "Strike", "Strike as wrong", strike, "s");
export const keepButton = (keep) => tool("note", "Keep as note", "Keep as note", keep, "n");
export const turnLink = (turn) => source(toSession(turn), "Open the turn that this came from");

/** The second half of a double click would land on the line that takes this one's place. */
function tool(glyph, name, label, act, key) {
  const onclick = ({ detail }) => detail > 1 || act();
  const attributes = { onclick, "aria-label": label, title: `${label} (${key})`, "data-key": key };
  return h("button.button.quiet", attributes, icon(glyph), name);
}

const source = (href, label) => h("a.icon-button", { href, "aria-label": label, title: label }, icon("source"));
