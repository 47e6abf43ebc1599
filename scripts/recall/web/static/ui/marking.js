// Marking the words that a search found, in what its result leads to.

import { h } from "../dom.js";
import { unfold } from "../place.js";

const NEAR_CHARS = 200;

/** `words` are separated by spaces. If any is there, gives a function that shows the place that has most of them. */
export function markWords(element, words = "") {
  const literals = words.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!literals) return null;
  const pattern = new RegExp(`(${literals.map(asWholeWord).join("|")})`, "i");
  const found = [];
  let offset = 0;
  for (const text of recordedTexts(element)) {
    const pieces = text.data.split(pattern).map((piece, place) => {
      offset += piece.length;
      if (place % 2) found.push({ mark: h("mark", piece), word: piece.toLowerCase(), offset });
      return place % 2 ? found.at(-1).mark : piece;
    });
    text.replaceWith(...pieces);
  }
  const following = ({ offset }, place) =>
    found.slice(place, place + NEAR_CHARS).filter((each) => each.offset < offset + NEAR_CHARS);
  const variety = found.map((each, place) => new Set(following(each, place).map(({ word }) => word)).size);
  const marks = found.map(({ mark }) => mark);
  const best = marks[variety.indexOf(Math.max(...variety))];
  return best && (() => reveal(best, marks));
}

const asWholeWord = (word) => (/^[ -~]+$/.test(word) ? `(?<![a-z\\d])${word}(?![a-z\\d])` : word);

/** The text nodes of what was recorded, without the page's own words. */
export function recordedTexts(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter(({ parentElement }) => !parentElement.closest(".facts, .unseen, button, summary"));
}

export function reveal(best, marks) {
  for (const mark of marks) {
    const fold = mark.closest("details") ?? mark.closest(".folded")?.nextElementSibling;
    if (fold) unfold(fold);
  }
  best.scrollIntoView({ block: "center" });
}
