
// The forms in which a row is edited or drafted. One is made when it is opened, and lasts until it is saved or cancelled.

const holderOf = (editor) => editor.closest(".own, .step");

function openEditor(button) {
  const holder = holderOf(button), isNew = button.dataset.opens === "add";
  let editor = holder.querySelector(":scope > .editor");
  if (!editor) {
    editor = holder.appendChild(document.getElementById("editor").content.firstElementChild.cloneNode(true));
    editor.dataset.does = button.dataset.opens;
    editor.cmd.defaultValue = button.dataset.cmd;
    editor.desc.defaultValue = button.dataset.desc;
    editor.querySelector(isNew ? ".drops" : ".place").remove();
    if (isNew) {
      editor.place.append(holder.closest(".sheet").querySelector("template.groups").content.cloneNode(true));
      editor.place.value = button.dataset.group;
      editor.querySelector("button").textContent = "Add the row";
    }
  }
  editor.scrollIntoView({block: "nearest"});
  editor.desc.focus();
  editor.desc.selectionStart = editor.desc.value.length;
}

function closeEditor(editor) {
  const step = editor.closest(".step");
  editor.remove();
  step.focus();
}

// What the editor asks the server to do; nothing, while it waits to hear that an empty description is meant.
function requestOf(editor) {
  const question = editor.querySelector(".problem"), cmd = editor.cmd.value.trim(), desc = editor.desc.value.trim();
  if (cmd && !desc && question.hidden && (editor.desc.defaultValue || editor.place)) {
    question.hidden = false;
    return null;
  }
  const {section, group} = editor.place?.selectedOptions[0].dataset ?? {};
  const {row, of} = holderOf(editor).dataset;
  return {action: editor.dataset.does, row, ...(of && {sheet: of}), cmd, desc, section, group};
}

const isEdited = (editor) => [editor.cmd, editor.desc].some((field) => field.value !== field.defaultValue);

// Note where text is being typed. Returns a function that puts it back wherever its step has been replaced since,
// and gives the text that has no place left.
function rememberTyping() {
  const places = all(".editor, [name=note]").filter((each) => each.matches(".editor") || each.value).map((typed) => {
    const step = typed.closest("[data-step]"), row = (typed.closest(".own") ?? step.querySelector(":scope > .own"))?.dataset.line;
    return {typed, id: step.id, row};
  });
  return () => places.filter(({typed}) => !typed.isConnected).flatMap(putBack);
}

function putBack({typed, id, row}) {
  const same = document.getElementById(id);
  const own = [same, document].map((within) => within?.querySelector(`.own[data-line="${row}"]:has([data-opens])`)).find(Boolean);
  if (typed.matches(".editor")) {
    const holder = typed.place ? same : own;
    if (holder && !holder.querySelector(":scope > .editor")) holder.append(typed);
    else if (isEdited(typed)) return [`${typed.cmd.value} — ${typed.desc.value}`];
  } else {
    const note = noteOf(same ?? own?.closest(".step"));
    if (!note || note.value) return [typed.value];
    note.replaceWith(typed);
  }
  return [];
}

const noteOf = (step) => step?.querySelector(":scope > .actions [name=note], :scope > .all [name=note]");

document.addEventListener("reset", (event) => event.target.matches(".editor") && closeEditor(event.target));
document.addEventListener("input", (event) => event.target.closest(".editor")?.querySelector(".problem").setAttribute("hidden", ""));
