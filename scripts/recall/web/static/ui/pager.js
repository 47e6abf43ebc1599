// A list that is fetched a page at a time.

import { get } from "../api.js";
import { fill, h, itemsIn } from "../dom.js";
import { inLocalTime } from "./filters.js";
import { attempt, failed } from "./states.js";

/**
 * `name` is the answer's list. `draw(items)` gives the elements of all that are loaded, and `none(params)` what stands
 * in for an empty list. What is on show stays until its replacement has come.
 */
export function pager({ path, name, signal, draw, none }) {
  const element = h("div.pager");
  let params, items, next, latest;

  async function fetchUpTo(wanted, have = [], offset = 0) {
    latest?.abort();
    latest = new AbortController();
    const either = AbortSignal.any([signal, latest.signal]);
    element.ariaBusy = "true";
    try {
      do {
        const page = await get(path, { ...inLocalTime(params), offset }, either);
        [have, offset] = [[...have, ...page[name]], page.next];
      } while (offset !== null && have.length < wanted);
      [items, next] = [have, offset];
      const more = next !== null && h("button.button.more", { onclick: attempt(showMore) }, "Show more");
      fill(element, items.length ? [h("div.list", draw(items)), more] : none(params));
    } catch (error) {
      if (either.aborted) return;
      const retry = () => fetchUpTo(wanted);
      fill(element, failed(error, retry));
    }
    element.ariaBusy = null;
  }

  async function showMore() {
    const shown = items.length;
    await fetchUpTo(shown + 1, items, next);
    history.replaceState({ ...history.state, shown: items.length }, "");
    itemsIn(element)[shown]?.focus({ preventScroll: true });
  }

  return {
    element,

    /** Coming back to a view brings as many as it showed when it was left. */
    load(newParams) {
      const wanted = params ? 1 : (history.state?.shown ?? 1);
      params = newParams;
      return fetchUpTo(wanted);
    },

    /** After a change. The focus goes to the item `id` or, if that is gone, to the one that took its place. */
    async refresh(id) {
      const placeOf = () => items?.findIndex((item) => item.id === id) ?? -1;
      const before = placeOf();
      await fetchUpTo(items?.length ?? 1);
      const shown = itemsIn(element);
      (shown[placeOf()] ?? shown[Math.max(before, 0)] ?? shown.at(-1))?.focus();
    },
  };
}
