
const said = document.getElementById("said");

async function send(from, request) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  const step = from.closest("[data-step]"), first = step?.matches(".step") ? step : step?.querySelector(".step");
  const at = Math.max(0, cards().indexOf(first)), opened = all("details.fold[id][open]").map((fold) => fold.id);
  const place = {sheet: from.closest("[data-sheet]")?.dataset.sheet, step: step?.dataset.step};
  try {
    const response = await fetch(location.pathname, {method: "POST", body: JSON.stringify({...place, ...request})});
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json(), page = new DOMParser().parseFromString(answer.page, "text/html");
    const isStillThere = page.querySelector(`[data-step="${place.step}"]`);
    said.textContent = answer.said;
    if (!answer.done && isStillThere) return; // what was typed stays
    if (request.action === "edit" && !answer.done) said.textContent += ` You wrote: ${request.cmd} — ${request.desc}`;
    document.querySelector("main").replaceWith(page.querySelector("main"));
    document.title = page.title;
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    setUp();
    const next = cards()[Math.min(at, cards().length - 1)];
    if (next && !(answer.done && request.action === "verify")) show(next);
  } catch (error) {
    said.textContent = `That was not saved: ${error.message}`;
  } finally {
    document.body.ariaBusy = "false";
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action], button[data-opens]");
  if (!button) return;
  if (button.dataset.action) {
    send(button, {action: button.dataset.action, value: button.dataset.value, note: button.parentNode.querySelector("[name=note]")?.value});
    return;
  }
  const editor = button.closest(".own").querySelector(".editor");
  editor.hidden = false;
  editor.desc.focus();
});
document.addEventListener("submit", (event) => {
  const editor = event.target;
  event.preventDefault();
  if (editor.matches(".editor")) send(editor, {action: "edit", row: editor.closest(".own").dataset.row, cmd: editor.cmd.value, desc: editor.desc.value});
});
document.addEventListener("keydown", (event) => {
  const editor = event.target.closest(".editor"), step = event.target.closest(".step");
  if (editor && event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.requestSubmit();
  if (editor && event.key === "Escape") editor.hidden = true;
  if (step && event.key === "Escape") step.focus();
  if (isTyping(event) || event.repeat || !/^\w$/.test(event.key)) return;
  const within = {A: step?.parentNode.querySelector(":scope > .all:not([hidden])"), u: document, v: event.target.closest(".sheet") ?? document};
  const button = (event.key in within ? within[event.key] : step)?.querySelector(`[data-key="${event.key.toLowerCase()}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
