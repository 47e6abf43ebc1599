// The small print under a title.

import { h } from "../dom.js";
import { capitalized } from "../format.js";
import { withCode } from "../markdown/inline.js";
import { icon } from "./icons.js";

const asElement = (item) => (typeof item === "string" ? item && h("span", item) : item);

export const facts = (...items) => h("div.facts", items.flat().map(asElement));

export const typeFact = (type) => h("span.type", { "data-type": type }, capitalized(type));

export const agentFact = (agent, project) =>
  agent && h("span.agent", { "data-agent": agent }, project.agents[agent] ?? agent);

export const authorFact = (name, title) => name && h("span.kind", { title }, icon("person"), h("span.clipped", name));

export const branchFact = (branch) => branch && h("span", icon("branch"), h("span.clipped", branch));

export const struckFact = (struck) =>
  struck && h("span.bad", { title: "You struck a statement here, so no handoff has it" }, "Struck");

export const undoneFact = (undone, label = "Undone") =>
  undone && h("span.bad", { title: "Taken back in the agent, so no handoff uses it" }, icon("undo"), label);

/** How a session's last task ended. */
export const outcome = (ending) => ending && h("p.outcome", withCode(capitalized(ending)));

export const fileFact = (path) => h("span", icon("file"), h("span.clipped", path));
