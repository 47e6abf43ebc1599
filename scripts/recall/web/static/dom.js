// Building elements. Strings become text nodes, so recorded text can never become markup.

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";

/** `h("a.button.quiet", { href, onclick }, "Label")`. The attributes may be left out; empty children are skipped. */
export const h = (name, ...rest) => build(HTML, name, rest);

export const svg = (name, ...rest) => build(SVG, name, rest);

/** The `<option>`s for an object of values and their labels. */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) => h("option", { value, selected: value === chosen }, label));

/** The rows of a list, which the keys move among. */
export const itemsIn = (element) => [...element.querySelectorAll("[data-item]")];

export const focusedItem = () => document.activeElement.closest("[data-item]");

export const hasModifier = (event) => event.metaKey || event.ctrlKey || event.altKey;

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function build(namespace, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}
