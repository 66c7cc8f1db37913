
// The forms in which a row is edited or drafted. One is made when it is opened, and lasts until it is saved or cancelled.

const holderOf = (editor) => editor.closest(".own, .row, .step");
const fieldsOf = (editor) => all("[data-field]", editor);
const isEdited = (editor) => fieldsOf(editor).some((field) => field.value !== field.defaultValue);

function openEditor(button) {
  const holder = holderOf(button), editor = holder.querySelector(":scope > .editor") ?? holder.appendChild(newEditor(button));
  const field = fieldsOf(editor).slice(1).reduce((one, other) => (other.value.length > one.value.length ? other : one));
  editor.scrollIntoView({block: "nearest"});
  field.focus();
  field.selectionStart = field.value.length;
}

// A form with a field for the cmd, and one for the description or for each of its cells.
function newEditor(button) {
  const editor = document.getElementById("editor").content.firstElementChild.cloneNode(true), isNew = button.dataset.opens === "add";
  const [[, cmd], ...others] = JSON.parse(button.dataset.fields), model = all(".field", editor).at(-1);
  editor.cmd.defaultValue = cmd;
  model.replaceWith(...others.map(([name, text]) => {
    const label = model.cloneNode(true);
    label.firstElementChild.textContent = label.lastElementChild.dataset.field = name;
    label.lastElementChild.defaultValue = text;
    return label;
  }));
  editor.dataset.does = button.dataset.opens;
  editor.querySelector(isNew ? ".drops" : ".place").remove();
  if (isNew) {
    editor.place.append(button.closest(".sheet").querySelector("template.groups").content.cloneNode(true));
    editor.place.value = button.dataset.group;
    editor.querySelector("button").textContent = "Add the row";
  }
  return editor;
}

// Show a question in the editor. True if it was showing already, so that doing the same again is the answer.
function isConfirmed(editor, text) {
  const question = editor.querySelector(".problem"), wasAsked = !question.hidden && question.textContent === text;
  Object.assign(question, {hidden: false, textContent: text});
  return wasAsked;
}

function closeEditor(editor) {
  if (isEdited(editor) && !isConfirmed(editor, "This is not saved. Cancel again to discard it.")) return;
  const around = editor.closest(".step, .row");
  editor.remove();
  around.focus();
}

// What the editor asks the server to do; nothing, while it waits to hear that an empty description is meant.
function requestOf(editor) {
  const fields = Object.fromEntries(fieldsOf(editor).map((field) => [field.dataset.field, field.value.trim()]));
  const isEmptied = fields.cmd && fields.desc === "" && (editor.place || fieldsOf(editor)[1].defaultValue);
  if (isEmptied && !isConfirmed(editor, "The description is empty. Save again to leave it so.")) return null;
  const {edits, of, token} = holderOf(editor).querySelector(`[data-opens=${editor.dataset.does}]`).dataset;
  return {action: editor.dataset.does, row: edits, fields, group: editor.place?.value, ...(of && {sheet: of}), ...(token && {step: token})};
}

// Note where text is being typed. Returns a function that puts it back wherever its step has been replaced since,
// and gives the text that has no place left.
function rememberTyping() {
  const places = all(".editor, [name=note]").filter((each) => each.matches(".editor") || each.value).map((typed) => {
    const step = typed.closest("[data-step], .row"), row = (typed.closest(".own, .row") ?? step.querySelector(":scope > .own"))?.dataset.line;
    return {typed, id: step.id, row};
  });
  return () => places.filter(({typed}) => !typed.isConnected).flatMap(putBack);
}

function putBack({typed, id, row}) {
  const same = document.getElementById(id);
  const own = [same, document].map((within) => within?.querySelector(`[data-line="${row}"]:has([data-opens])`)).find(Boolean);
  if (typed.matches(".editor")) {
    const holder = typed.place ? same : own;
    if (holder && !holder.querySelector(":scope > .editor") && (isEdited(typed) || !holder.closest("details:not([open])"))) {
      holder.append(typed);
      for (let fold = holder.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    } else if (isEdited(typed)) return [fieldsOf(typed).map((field) => field.value).join(" — ")];
  } else {
    const note = noteOf(same ?? own?.closest(".step"));
    if (!note || note.value) return [typed.value];
    note.replaceWith(typed);
  }
  return [];
}

const noteOf = (step) => step?.querySelector(":scope > .actions [name=note], :scope > .all [name=note]");

document.addEventListener("reset", (event) => {
  if (!event.target.matches(".editor")) return;
  event.preventDefault();
  closeEditor(event.target);
});
document.addEventListener("input", (event) => event.target.closest(".editor")?.querySelector(".problem").setAttribute("hidden", ""));
