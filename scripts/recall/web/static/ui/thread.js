// The sessions of a thread, any of which can be separated from it.

import { toSession } from "../address.js";
import { h } from "../dom.js";
import { moment, sessionTitle } from "../format.js";
import { withCode } from "../markdown/inline.js";

/** `separate` is given a session's id. */
export function sessionRows(sessions, separate) {
  const hint = "It is other work: make it a thread of its own";
  const row = ({ session, title, ended }) =>
    h(
      "div.member.with-button",
      h("a", { href: toSession(session) }, withCode(sessionTitle(title)), h("time.hint", moment(ended))),
      h("button.button.quiet", { onclick: () => separate(session), title: hint }, "Separate"),
    );
  return sessions.map(row);
}
