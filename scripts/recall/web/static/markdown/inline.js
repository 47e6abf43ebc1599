// Code, emphasis and links within a line of Markdown.

import { toNote } from "../address.js";
import { h } from "../dom.js";

const CODE = /(?<ticks>`{1,3})(?<code>[^`\n][^\n]{0,1000}?)\k<ticks>/g;
export const LINK =
  /(?<![\w\]])!?\[(?<label>[^\][\n]{1,300})\]\(<?(?<target>(?=[^\s)]{0,1000}[./#])(?:[^\s()<>]|\([^\s()]{0,200}\)){1,1000})>?(?: "[^"\n]{0,200}")?\)/g;
const anyOf = (patterns) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g");

// Every repetition is bounded, so that no text can make matching slow. A mark that may be part of a path stays as it is.
const SPANS = anyOf([
  CODE,
  /(?<![\w/\\])\*\*(?<strong>[^\s/*][^\n]{0,500}?)(?<![\s/])\*\*/,
  /(?<![\w*/\\.])(?<mark>[*_])(?<emphasis>[^\s*_/.][^*\n]{0,300}?)(?<![\s/\\])\k<mark>(?![\w*/])/,
  /~~(?<struck>\S[^\n]{0,300}?)~~/,
  /\[\[(?<note>[^\][|#\s][^\][|#\n]{0,200})(?:#[^\][|\n]{0,200})?(?:\|(?<alias>[^\][\n]{1,200}))?\]\]/,
  LINK,
  /(?<address>https?:\/\/[^\s<>"'`)\]*]{0,1000}[\w/=])/,
]);
const PLAIN_SPANS = anyOf([CODE, LINK]);

export const inline = (text) => spans(text, SPANS);

/** For text in which only backticks and links mean something. */
export const withCode = (text) => spans(text, PLAIN_SPANS);

function spans(text, pattern) {
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    nodes.push(text.slice(done, match.index), span(match[0], match.groups));
    done = match.index + match[0].length;
  }
  return [...nodes, text.slice(done)];
}

function span(whole, { code, strong, emphasis, struck, note, alias, label, target, address }) {
  if (code) return h("code", code);
  if (strong) return h("strong", inline(strong));
  if (emphasis) return h("em", inline(emphasis));
  if (struck) return h("s", inline(struck));
  if (note) return h("a", { href: toNote(note.trim()) }, alias ?? whole);
  if (!label || (label === target && /^https?:\/\//.test(target))) return outsideLink(target ?? address);
  if (!/^https?:\/\//.test(target)) return h("span.reference", { title: target }, inline(label)); // as to a file
  return [inline(label), h("span.target", " (", outsideLink(target), ")")];
}

/** Only for http and https, and its text is always its own address: a recorded link cannot hide where it leads. */
function outsideLink(address) {
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, address);
}
