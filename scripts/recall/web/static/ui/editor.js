// The dialog in which a note is written: a new one, an existing one, or a suggestion.

import { CONFLICT, get, item, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized } from "../format.js";
import { openDialog } from "./dialog.js";
import { toast } from "./states.js";

export const TYPES = ["preference", "fact", "decision", "lesson", "open"];

/** Each of these resolves with the saved note, or with null. */
export function newNote({ text = "", sources = [] } = {}) {
  return keep("New note", { text }, (values) => send("POST", "notes", { ...values, sources }));
}

export function acceptEdited(suggestion) {
  return keep("Accept as a note", suggestion, (values) => send("POST", item("inbox", suggestion.id), values));
}

export function editNote(note) {
  const form = noteForm(note, { isNew: false });
  const before = form.values();
  const conflict = h("div.conflict", { role: "alert" });
  let { version } = note;

  async function submit() {
    // Only what the user changed is sent, so that a change on disk to another field stands.
    const changes = Object.entries(form.values()).filter(([name, value]) => `${value}` !== `${before[name]}`);
    try {
      const saved = await send("PATCH", item("notes", note.id), { ...Object.fromEntries(changes), version });
      toast("Saved");
      return saved.note;
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      const { note: onDisk } = await get(item("notes", note.id));
      version = onDisk.version;
      fill(conflict, whatIsOnDisk(onDisk)).scrollIntoView({ block: "nearest" });
      return null;
    }
  }
  return openDialog("Edit note", { body: [form.fields, conflict], action: "Save", submit });
}

export function tellKept({ is_new: isNew, similar }) {
  if (!isNew) toast("There was already a note with these words");
  else toast(similar.length ? `Saved. It is much like “${similar[0].title}”` : "Saved as a note");
}

function keep(title, draft, save) {
  const form = noteForm(draft, { isNew: true });
  async function submit() {
    const kept = await save(form.values());
    tellKept(kept);
    return kept.note;
  }
  return openDialog(title, { body: form.fields, action: "Save", submit });
}

function whatIsOnDisk({ text, type, status, pinned, tags, paths }) {
  return [
    h("strong", "This note changed on disk, so nothing was saved. It now reads:"),
    h("pre", { tabindex: 0 }, text),
    h("p", [type, status, pinned && "pinned", ...tags.map((tag) => `#${tag}`), ...paths].filter(Boolean).join(" · ")),
    h("p", "Save again to put your changes over it, or cancel to keep it."),
  ];
}

function noteForm(
  { text: words, type: kind = "", tags: tagList = [], paths: pathList = [], pinned: isPinned },
  { isNew },
) {
  const option = (value, label) => h("option", { value, selected: value === kind }, label);
  const text = h("textarea", { rows: 6, required: true, autofocus: true }, words);
  const type = h(
    "select",
    !kind && option("", "Automatic"),
    TYPES.map((each) => option(each, capitalized(each))),
  );
  const tags = h("input", { value: tagList.join(", "), placeholder: "testing, deploys" });
  const paths = h("input", { value: pathList.join(", "), placeholder: "src/billing/**", spellcheck: "false" });
  const pinned = h("input", { type: "checkbox", checked: isPinned });
  const everywhere = h("input", { type: "checkbox" });
  const field = (label, control) => h("label.field", h("span", label), control);
  const listed = (input) =>
    input.value
      .split(",")
      .map((each) => each.trim())
      .filter(Boolean);
  text.setSelectionRange(words.length, words.length);
  return {
    fields: [
      field("Text", text),
      h("div.field-row", field("Type", type), field("Tags", tags)),
      field("Files that it concerns", paths),
      h("label.check", pinned, "Pin it: every session starts with it"),
      isNew && h("label.check", everywhere, "Keep it for all projects"),
    ],
    values: () => ({
      text: text.value,
      type: type.value,
      tags: listed(tags),
      paths: listed(paths),
      pinned: pinned.checked,
      ...(isNew && { is_global: everywhere.checked }),
    }),
  };
}
