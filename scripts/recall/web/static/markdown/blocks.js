// The Markdown that agents write, as elements: paragraphs, headings, lists, code, quotations and tables.

import { h } from "../dom.js";
import { inline } from "./inline.js";

const FENCE = /^(\s*)(`{3,}|~{3,})([^`]*)$/;
const HEADING = /^ {0,3}#{1,6} +(.*)/;
const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)([-*+]|\d{1,9}[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s:|-]+$/;
const DEEPEST = 8;

export const markdown = (text) => h("div.prose", blocks(text.split("\n"), 0));

// A reader takes its block's lines from the end of `rest`, which is reversed, or gives null if the block is not its own.
const READERS = [code, heading, rule, quotation, list, table, paragraph];

function blocks(lines, depth) {
  if (depth > DEEPEST) return h("p", lines.join("\n"));
  const rest = lines.toReversed();
  const elements = [];
  while (rest.length) {
    if (!rest.at(-1).trim()) rest.pop();
    else elements.push(READERS.reduce((element, read) => element ?? read(rest, depth), null));
  }
  return elements;
}

function takeWhile(rest, belongs) {
  const taken = [];
  while (rest.length && belongs(rest.at(-1))) taken.push(rest.pop());
  return taken;
}

const indentOf = (line) => line.length - line.trimStart().length;
const outdented = (line, width) => line.slice(Math.min(width, indentOf(line)));

function code(rest) {
  const [, indent, fence, language] = FENCE.exec(rest.at(-1)) ?? [];
  if (!fence) return null;
  rest.pop();
  const lines = takeWhile(rest, (line) => !(line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim())));
  rest.pop();
  if (language.trim().includes(" ")) lines.unshift(language); // more than a language's name
  return h("pre", { tabindex: 0 }, h("code", lines.map((line) => outdented(line, indent.length)).join("\n")));
}

// Not a real heading: a reply's outline is no part of the page's.
function heading(rest) {
  return HEADING.test(rest.at(-1)) ? h("p.heading", inline(HEADING.exec(rest.pop())[1])) : null;
}

function rule(rest) {
  return RULE.test(rest.at(-1)) ? rest.pop() && h("hr") : null;
}

function quotation(rest, depth) {
  const lines = takeWhile(rest, (line) => QUOTE.test(line)).map((line) => line.replace(QUOTE, ""));
  return lines.length ? h("blockquote", blocks(lines, depth + 1)) : null;
}

function list(rest, depth) {
  const [, indent, marker] = ITEM.exec(rest.at(-1)) ?? [];
  if (!marker) return null;
  const isNumbered = (mark) => mark.length > 1;
  const items = [];
  for (let item; (item = ITEM.exec(rest.at(-1) ?? "")) && isNumbered(item[2]) === isNumbered(marker);) {
    const first = rest.pop().slice(item[0].length);
    const others = takeWhile(rest, (line) => !line.trim() || indentOf(line) > indent.length);
    items.push(h("li", blocks([first, ...others.map((line) => outdented(line, item[0].length))], depth + 1)));
  }
  return isNumbered(marker) ? h("ol", { start: parseInt(marker, 10) }, items) : h("ul", items);
}

const startsTable = (rest) => rest.at(-1).includes("|") && TABLE_RULE.test(rest.at(-2) ?? "");

function table(rest) {
  if (!startsTable(rest)) return null;
  const [head, , ...body] = takeWhile(rest, (line) => line.includes("|"));
  const rows = body.map((line) => tableRow(line, "td"));
  return h("div.table", { tabindex: 0 }, h("table", h("thead", tableRow(head, "th")), h("tbody", rows)));
}

function tableRow(line, tag) {
  const inside = line.trim().replace(/^\||\|$/g, "");
  const cell = (text) => h(tag, inline(text.trim().replaceAll("\\|", "|")));
  return h("tr", inside.split(/(?<!\\)\|/).map(cell));
}

function paragraph(rest) {
  const startsBlock = (line) => [FENCE, HEADING, RULE, QUOTE, ITEM].some((start) => start.test(line));
  const first = rest.pop();
  const others = takeWhile(rest, (line) => line.trim() && !startsBlock(line) && !startsTable(rest));
  return h("p", inline([first, ...others].join("\n")));
}
