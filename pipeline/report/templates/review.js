
// Steps: sending one, and choosing the step that is in hand afterwards.

const bar = document.querySelector(".bar"), insist = document.getElementById("insist");
const taken = []; // the steps of this page that are in effect: what the history calls each, and the id that was in hand
const rowsOf = (step) => all(":scope > [data-row]", step).map((own) => own.dataset.row);
let underWay = null;

function say(text, isRefusal = false) {
  const pieces = text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? Object.assign(document.createElement("code"), {textContent: piece}) : piece));
  document.getElementById("said").replaceChildren(...pieces);
  bar.classList.toggle("refused", isRefusal);
}

// Where the reviewer is, in terms that outlast the page's elements.
function bearings(item) {
  const sheet = item?.closest(".sheet"), order = sheet ? stops(sheet) : [], at = order.indexOf(item);
  const isBelow = order.slice(0, at).some((each) => each.matches(".stop")); // among the notices
  const onward = [...order.slice(at + 1), ...(isBelow ? order.slice(0, at).reverse() : [])].map((each) => each.id);
  const known = new Set(all(".step").map((each) => each.id));
  return {id: item?.id, sheet: sheet?.id, rows: item ? rowsOf(item) : [], onward, known, top: item?.getBoundingClientRect().top};
}

// The step that is in hand after a reply. Only an undo leads to another sheet.
function nextInHand(was, action, reply) {
  const byId = (id) => document.getElementById(id), visible = (each) => each && isSeen(each);
  const arrived = all(".step").filter((each) => !was.known.has(each.id));
  const about = (rows, steps) => steps.find((each) => rowsOf(each).some((row) => rows.includes(row)));
  if (action === "undo" && reply.done) {
    const own = taken.at(-1)?.step === reply.step ? taken.pop() : null;
    const back = byId(own?.id) ?? about(reply.rows, arrived) ?? (!own && arrived.length === 1 && arrived[0]);
    if (back) return back;
  }
  const own = arrived.filter((each) => each.closest(".sheet").id === was.sheet);
  const open = own.filter((each) => !each.closest(".fold") && !(reply.done && each.closest(".list")));
  const successor = action === "reopen" ? about(was.rows, own) ?? own[0] : about(was.rows, open) ?? (reply.done && open[0]); // an edit gives a row a new id
  return [byId(was.id), successor, ...was.onward.map(byId), byId(was.sheet)].find(visible);
}

function apply(reply, action, was, held) {
  const typing = document.activeElement.matches("input, textarea, select") ? document.activeElement : null;
  const lost = patch(reply.main, held);
  setUp();
  const next = nextInHand(was, action, reply);
  document.title = reply.title;
  say(reply.said + lost.map((text) => `\nThis had no place left, and was not saved: ${text}`).join(""), !reply.done || lost.length > 0);
  if (reply.done && action !== "undo") taken.push({step: reply.step, id: was.id});
  if (typing?.isConnected) {
    const step = typing.closest(".step") ?? next;
    if (step) take(step);
    typing.focus();
  } else if (next?.matches(".sheet")) {
    next.focus({preventScroll: true});
    take(next);
  } else if (next) {
    if (was.top !== undefined) scrollBy(0, next.getBoundingClientRect().top - was.top); // it comes to where the eye is
    show(next, "nearest");
  }
}

async function post(from, request) {
  const step = from.closest("[data-step]"), sheet = from.closest(".sheet")?.dataset.sheet ?? request.sheet, note = noteOf(step);
  const was = bearings(from.closest(".step") ?? (step && !step.contains(hand) ? step.querySelector(".step") : hand));
  const held = heldPieces();
  const body = JSON.stringify({sheet, step: step?.dataset.step, note: note?.value, held: [...held.keys()], ...request});
  const response = await fetch(location.pathname, {method: "POST", body});
  if (!response.ok) throw new Error(await response.text());
  const reply = await response.json();
  if (reply.done && note) note.replaceWith(Object.assign(note.cloneNode(), {value: ""}));
  if (reply.done && from.matches(".editor")) from.remove();
  insist.hidden = !reply.can_insist;
  insist.onclick = () => send(insist, {action: "verify", sheet, allow_unreadable: true});
  apply(reply, request.action, was, held);
}

// While a step is being saved, another is ignored: it would settle a row that has not been shown yet. An undo waits its turn.
async function send(from, request) {
  while (underWay && request.action === "undo") await underWay;
  if (underWay) return;
  document.body.ariaBusy = "true";
  underWay = post(from, request)
    .catch((error) => say(`No answer from docfresh, so reload to see what was saved. Is \`docfresh review --web\` still running? (${error.message})`, true))
    .finally(() => {
      document.body.ariaBusy = "false";
      underWay = null;
    });
}

// The sheet that `v` means: the one in hand if it is on the screen, or else the only one that is.
function sheetInView() {
  const sheets = all(".sheet"), top = Math.max(0, document.querySelector(".top").getBoundingClientRect().bottom);
  const seen = sheets.filter((each) => each.getBoundingClientRect().bottom > top && each.getBoundingClientRect().top < bar.offsetTop);
  return seen.find((each) => each.contains(hand)) ?? [sheets, seen].find((some) => some.length === 1)?.[0];
}

function press(key) {
  const step = hand?.matches(".step") && isSeen(hand) ? hand : null;
  const places = {A: step?.closest(".list")?.querySelector(":scope > .all:not([hidden])"), u: bar, "?": bar, v: sheetInView()};
  const target = key === "n" ? noteOf(step) : (key in places ? places[key] : step)?.querySelector(`[data-key="${key}"]`);
  if (key === "v" && !target) say("Which sheet? Move into it with j, or click its Verify button.", true);
  if (key === "n") target?.focus();
  else target?.click();
  return Boolean(target);
}

function leaveNote(note) {
  const step = note.closest("[data-step]");
  show(step.contains(hand) ? hand : step.querySelector(".step"), "nearest");
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action], button[data-opens]");
  if (button?.dataset.opens) openEditor(button);
  else if (button) send(button, {action: button.dataset.action, value: button.dataset.value});
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const request = event.target.matches(".editor") && requestOf(event.target);
  if (request) send(event.target, request);
});
document.addEventListener("keydown", (event) => {
  const editor = event.target.closest(".editor");
  if (editor && event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.requestSubmit();
  if (editor && event.key === "Escape") closeEditor(editor);
  if (event.target.name === "note" && ["Enter", "Escape"].includes(event.key)) leaveNote(event.target);
  if (!isTyping(event) && !event.repeat && /^[\w?]$/.test(event.key) && press(event.key)) event.preventDefault();
});
addEventListener("beforeunload", (event) => all(".editor").some(isEdited) && event.preventDefault());
