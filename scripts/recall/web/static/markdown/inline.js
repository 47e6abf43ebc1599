// Code, emphasis and links within a line of Markdown.

import { toNote } from "../address.js";
import { h } from "../dom.js";

// Every repetition is bounded, so that no text can make matching slow.
const SPANS = new RegExp(
  [
    /\\(?<escaped>[\\`*_[\]|~#])/,
    /(?<ticks>`{1,3})(?<code>[^`\n][^\n]{0,1000}?)\k<ticks>/,
    /\*\*(?<strong>\S[^\n]{0,500}?)\*\*/,
    /(?<![\w*])(?<mark>[*_])(?<emphasis>[^\s*_][^*\n]{0,300}?)(?<!\s)\k<mark>(?![\w*])/,
    /~~(?<struck>\S[^\n]{0,300}?)~~/,
    /\[\[(?<note>[^\][|#\n]{1,200})(?:#[^\][|\n]{0,200})?(?:\|(?<alias>[^\][\n]{1,200}))?\]\]/,
    /\[(?<label>[^\][\n]{1,300})\]\((?<target>https?:\/\/[^\s)]{1,1000})\)/,
    /(?<address>https?:\/\/[^\s<>"'`)\]*]{0,1000}[\w/=])/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export function inline(text) {
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(SPANS)) {
    nodes.push(text.slice(done, match.index), span(match.groups));
    done = match.index + match[0].length;
  }
  return [...nodes, text.slice(done)];
}

function span({ escaped, code, strong, emphasis, struck, note, alias, label, target, address }) {
  if (escaped) return escaped;
  if (code) return h("code", code);
  if (strong) return h("strong", inline(strong));
  if (emphasis) return h("em", inline(emphasis));
  if (struck) return h("s", inline(struck));
  if (note) return h("a", { href: toNote(note.trim()) }, alias ?? note);
  return label && label !== target ? [inline(label), " (", outsideLink(target), ")"] : outsideLink(target ?? address);
}

/** Only for http and https, and its text is always its own address: a recorded link cannot hide where it leads. */
function outsideLink(address) {
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, address);
}
