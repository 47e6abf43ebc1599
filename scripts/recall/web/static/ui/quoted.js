// Leading from a quotation to its words in the turn. The address holds hashes of them, and never the words themselves,
// which would stay in the browser's history after they were forgotten.

import { h } from "../dom.js";
import { recordedTexts, reveal } from "./marking.js";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const MOST_SENTENCES = 30;
const MOST_PIECES = 6;

const hash = (numbers) => numbers.reduce((sum, number) => (Math.imul(sum, 31) + number) >>> 0, 7);
const wordHash = (word) => hash([...word.toLowerCase()].map((character) => character.codePointAt(0)));

/** Each sentence whole, and then its pieces, for one that was cut or that describes a tool call. */
export function fingerprints(sentences) {
  const fingerprint = (text) => {
    const words = text.match(WORD) ?? [];
    return `${words.length}.${hash(words.map(wordHash)).toString(36)}`;
  };
  const pieces = (text) => text.split(/[`“”…;]|[:.!?] | (?=https?:)/).filter((piece) => piece.trim().length > 5);
  const forms = (text) => [...new Set([text, ...pieces(text).slice(0, MOST_PIECES)].map(fingerprint))].join("-");
  return sentences.slice(0, MOST_SENTENCES).map(forms).join("_");
}

/** Marks what `fingerprints` gave. If any is there, gives a function that shows the first. */
export function markQuoted(element, wanted = "") {
  const texts = recordedTexts(element).filter(({ parentElement }) => !parentElement.closest(".target"));
  const words = texts.flatMap((node) =>
    [...node.data.matchAll(WORD)].map(({ 0: word, index }) => ({ node, word, index })),
  );
  const hashes = words.map(({ word }) => wordHash(word));
  function find(fingerprint) {
    const [length, sum] = [parseInt(fingerprint, 10), parseInt(fingerprint.split(".")[1], 36)];
    const start = length ? hashes.findIndex((_, place) => hash(hashes.slice(place, place + length)) === sum) : -1;
    return start < 0 ? [] : words.slice(start, start + length);
  }
  const runs = wanted.split("_").flatMap((sentence) => {
    const [whole, ...pieces] = sentence.split("-");
    const found = find(whole);
    return found.length ? [found] : pieces.map(find);
  });
  const quoted = new Set(runs.flat());
  const spans = [];
  words.forEach((each, place) => {
    if (!quoted.has(each)) return;
    const goesOn = quoted.has(words[place - 1]) && words[place - 1].node === each.node;
    if (!goesOn) spans.push({ node: each.node, start: each.index });
    spans.at(-1).end = each.index + each.word.length;
  });
  const marks = spans.toReversed().map(({ node, start, end }) => {
    const [range, mark] = [new Range(), h("mark")];
    range.setStart(node, start);
    range.setEnd(node, end);
    range.surroundContents(mark);
    return mark;
  });
  return marks.length ? () => reveal(marks.at(-1), marks) : null;
}
