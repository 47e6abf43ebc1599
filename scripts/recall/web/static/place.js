// Where the user was in each entry of the history: how far down, with what unfolded, and on which item.
// Only numbers are stored, and only for this tab.

import { focusedItem, itemsIn } from "./dom.js";

let onShow = null;

// A session's thread is left out: it comes later than the rest.
const foldsIn = (view) => [...view.querySelectorAll(":not(.thread-of) > details, [aria-expanded]")];
const isOpen = (fold) => fold.open ?? fold.ariaExpanded === "true";

export function unfold(fold) {
  if (fold.matches("details")) fold.open = true;
  else if (!isOpen(fold)) fold.click();
}

/** Call before `view` is emptied. By then, Back may have changed the history's entry. */
export function keepPlace(view) {
  if (!onShow) return;
  const open = foldsIn(view).flatMap((fold, place) => (isOpen(fold) ? [place] : []));
  const item = itemsIn(view).indexOf(focusedItem());
  withStorage(() => sessionStorage.setItem(onShow, JSON.stringify({ scroll: scrollY, open, item })));
  onShow = null;
}

/** Call once `view` is filled. Gives whether the user has been here before. */
export function restorePlace(view) {
  onShow = history.state?.place ?? crypto.randomUUID();
  history.replaceState({ ...history.state, place: onShow }, "");
  const kept = withStorage(() => JSON.parse(sessionStorage.getItem(onShow)));
  foldsIn(view).forEach((fold, place) => kept?.open.includes(place) && unfold(fold));
  itemsIn(view)[kept?.item]?.focus({ preventScroll: true });
  scrollTo(0, kept?.scroll ?? 0);
  return Boolean(kept);
}

/** What `use` gives, or null if the browser blocks storage. The page then works without remembering anything. */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
