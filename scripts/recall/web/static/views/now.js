// Now: what the next session will be given.

import { setParams, toNote, toSession } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { number } from "../format.js";
import { inline } from "../markdown/inline.js";
import { icon } from "../ui/icons.js";
import { copy, empty, heading } from "../ui/states.js";

const LINE = /^( *)(#{1,2} |- )?(.*)$/s;
const DETAILS = /\(\w+, [^()]{0,300}note [^()]{1,200}\)$|(?<=^Handoff from session \S+ )\(.*\)$/;
const FENCE = /^<\/?recalled-memory>$/;

export async function now({ params, project, signal }) {
  const briefing = await get("now", {}, signal);
  const about = "What the next session will be given";
  const warnings = project.warnings.map((warning) => h("p.notice", warning));
  if (!briefing.text) return { title: "Now", content: [heading("Now", about), warnings, nothingYet(briefing)] };

  const sheet = h("article.sheet.panel");
  const modes = h("div.segments", { role: "group", "aria-label": "Show as" });
  function showAs(mode) {
    for (const button of modes.children) button.ariaPressed = `${button.value === mode}`;
    fill(sheet, mode ? h("pre.exact", briefing.text) : formatted(briefing.lines));
  }
  const choose = ({ target }) => {
    setParams({ as: target.value });
    showAs(target.value);
  };
  fill(
    modes,
    h("button", { value: "", onclick: choose }, "Formatted"),
    h("button", { value: "text", onclick: choose }, "Exact text"),
  );
  showAs(params.as === "text" ? "text" : "");

  const size = h("strong", `about ${number(briefing.tokens)} tokens`);
  const copyButton = h("button.button", { onclick: copy(briefing.text) }, icon("copy"), "Copy");
  return { title: "Now", content: [heading("Now", [about, ": ", size], modes, copyButton), warnings, sheet] };
}

function nothingYet({ resume }) {
  if (resume === "off") return empty("now", "Sessions start without a digest", "The setting `resume` is `off`.");
  return empty(
    "now",
    "Nothing to hand over yet",
    "Work with your agent, or bring in earlier sessions with `recall import`.",
  );
}

/** The words to the model around the memory are folded away; the exact text has them in place. */
function formatted(lines) {
  const opening = lines.findIndex(({ text }) => FENCE.test(text));
  const start = lines.findIndex(({ text }, place) => place > opening && !text);
  const isContent = ({ text }) => text && !FENCE.test(text);
  const framing = lines
    .slice(0, start)
    .filter(isContent)
    .map(({ text }) => h("p", text));
  return [
    lines.slice(start).filter(isContent).map(row),
    h("details.framing", h("summary", "How it is introduced to the model"), framing),
  ];
}

function row({ text, turn, note }) {
  const [, indent, mark, words] = LINE.exec(text);
  if (mark === "## ") return h("h2.label", words);
  const [address, label] = note
    ? [toNote(note), "Open the note"]
    : [turn && toSession(turn), "Open the turn that this came from"];
  const source = address && h("a.source", { href: address, "aria-label": label, title: label }, icon("source"));
  const end = DETAILS.exec(words)?.index ?? words.length;
  const details = end < words.length && h("span.detail", inline(words.slice(end)));
  const line = h("div.line", h(mark === "# " ? "h2" : "p", inline(words.slice(0, end)), details), source);
  line.classList.add({ "# ": "title", "- ": "bullet" }[mark] ?? "caption");
  line.style.setProperty("--depth", indent.length / 2);
  return line;
}
