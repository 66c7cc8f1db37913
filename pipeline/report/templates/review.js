
// Steps: sending one, and choosing the step that is in hand afterwards.

const bar = document.querySelector(".bar"), insist = document.getElementById("insist");
const taken = []; // the steps of this page that are in effect: what the history calls each, and the id that was in hand
const rowsOf = (step) => all(":scope > [data-row]", step).map((own) => own.dataset.row);
const lastClick = {x: -1, y: -1, at: 0}; // on a button that takes a step; `at` is when the reply came
const SETTLING = 1000; // milliseconds in which nobody has read the step that came to lie under the pointer
let underWay = null;

function say(text, isRefusal = false, wrote = []) {
  const lines = wrote.map((line) => Object.assign(document.createElement(line[0] === "+" ? "ins" : "del"), {textContent: line}));
  document.getElementById("wrote").replaceChildren(...lines);
  document.getElementById("wrote").hidden = !lines.length;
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
  const own = arrived.filter((each) => each.closest(".sheet").id === was.sheet), sheet = byId(was.sheet);
  const inOrder = sheet ? stops(sheet) : [];
  if (action === "verify" && !reply.done) return inOrder.find((each) => each.matches(".step") && !each.closest(".fold")) ?? byId(was.id) ?? sheet;
  if (action === "reopen") return [byId(was.id), about(was.rows, own), own[0], sheet].find(visible);
  if (!reply.done) return [byId(was.id), about(was.rows, inOrder), sheet].find(visible); // never a row that has not been read
  // An edit gives a row a new id. Its new step is next only if it is more urgent than those that were waiting.
  const onward = was.onward.map(byId).find(visible), successor = own.find((each) => !each.closest(".fold, .list"));
  const isSooner = successor && (!onward || successor.compareDocumentPosition(onward) & Node.DOCUMENT_POSITION_FOLLOWING);
  return [byId(was.id), isSooner && successor, onward, sheet].find(visible);
}

function apply(reply, action, was, held) {
  const typing = document.activeElement.matches("input, textarea, select") ? document.activeElement : null;
  const lost = patch(reply.main, held);
  setUp();
  const next = nextInHand(was, action, reply);
  document.title = reply.title;
  say(reply.said + lost.map((text) => `\nThis had no place left, and was not saved: ${text}`).join(""), !reply.done || lost.length > 0, reply.wrote);
  lastClick.at = performance.now();
  if (reply.done && action !== "undo") taken.push({step: reply.step, id: was.id});
  if (typing?.isConnected) {
    const step = typing.closest(".step, .row") ?? next;
    if (step) take(step);
    typing.focus();
  } else if (next?.matches(".sheet")) {
    next.focus({preventScroll: true});
    take(next);
  } else if (next) {
    if (was.top !== undefined) scrollBy(0, next.getBoundingClientRect().top - was.top); // it comes to where the eye is
    show(next, next.getBoundingClientRect().top < screenTop() || next.offsetHeight > bar.offsetTop - screenTop() ? "start" : "nearest");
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

const screenTop = () => Math.max(0, document.querySelector(".top").getBoundingClientRect().bottom);

// Whether most of an item is on the screen, or it fills most of that.
function isInSight(item) {
  const {top, bottom, height} = item.getBoundingClientRect();
  return Math.min(bottom, bar.offsetTop) - Math.max(top, screenTop()) >= Math.min(height, bar.offsetTop - screenTop()) / 2;
}

// The sheet that `v` means: the one in hand if it is on the screen, or else the only one that is.
function sheetInView() {
  const sheets = all(".sheet"), top = screenTop();
  const seen = sheets.filter((each) => each.getBoundingClientRect().bottom > top && each.getBoundingClientRect().top < bar.offsetTop);
  return seen.find((each) => each.contains(hand)) ?? [sheets, seen].find((some) => some.length === 1)?.[0];
}

function press(key) {
  const step = hand?.matches(".step, .row") && isSeen(hand) ? hand : null;
  const places = {A: step?.closest(".list")?.querySelector(":scope > .all:not([hidden])"), u: bar, "?": bar, v: sheetInView()};
  const target = key === "n" ? noteOf(step) : (key in places ? places[key] : step)?.querySelector(`[data-key="${key}"]`);
  if (key === "v" && !target) say("Which sheet? Move into it with j, or click its Verify button.", true);
  if (target && !"uv?".includes(key) && !isInSight(step)) {
    say("That step was out of sight, so nothing was done. Here it is.", true);
    show(step);
  } else if (key === "n") target?.focus();
  else target?.click();
  return Boolean(target);
}

function leaveNote(note) {
  const step = note.closest("[data-step]");
  show(step.contains(hand) ? hand : step.querySelector(".step"), "nearest");
}

// Whether a click only repeats the last one, and would land on a step that has moved under the pointer.
function isASecondClick({detail, clientX: x, clientY: y}, button) {
  if (!detail || bar.contains(button)) return false; // a key, or Undo
  const isInPlace = Math.hypot(x - lastClick.x, y - lastClick.y) < 4, isRepeated = detail > 1 || (isInPlace && performance.now() - lastClick.at < SETTLING);
  Object.assign(lastClick, {x, y});
  return isRepeated && button.closest("[data-step]");
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action], button[data-opens]");
  if (button?.dataset.opens) openEditor(button);
  else if (button && !isASecondClick(event, button)) send(button, {action: button.dataset.action, value: button.dataset.value});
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
