"use strict";
const form = document.getElementById("filters");
const FILTERS = ["verdict", "kind", "section", "text"];
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sectionsOf = (item) => item.dataset.sections.split("\n").filter(Boolean);
const wordsOf = (text = "") => text.split(" ").filter(Boolean);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const findingsIn = (items) => new Set(items.flatMap((item) => wordsOf(item.dataset.findings)));
const isSeen = (item) => !item.closest("[hidden]");

// The rows that these items show; with a verdict, only those that have it, as the header counts them.
function linesIn(items, verdict) {
  const lines = items.flatMap((item) => [item, ...all("[data-line]", item)]).filter((each) => each.dataset.line);
  const isOfRows = verdict && !["unread", "notice", "accepted"].includes(verdict);
  return new Set(lines.filter((line) => !isOfRows || line.dataset.is === verdict).map((line) => line.dataset.line));
}

// Set the filters as the address has them. One that matches nothing any more stays set.
function setUp() {
  const items = all("[data-verdict]"), wanted = new URLSearchParams(location.search);
  for (const [select, names] of [[form.section, items.flatMap(sectionsOf)], [form.kind, items.flatMap((item) => wordsOf(item.dataset.kinds))]]) {
    select.length = 1;
    for (const name of new Set([...names, wanted.get(select.name)].filter(Boolean))) select.add(new Option(name, name));
  }
  for (const name of FILTERS) form[name].value = wanted.get(name) ?? "";
  form.hidden = false;
  filter(location.hash);
}

// While a filter is set, a fold is open if it holds a match. Afterwards it is as it was.
function unfold(fold, isFiltered) {
  if (isFiltered) {
    fold.dataset.wasOpen ??= fold.open;
    fold.open = !fold.hidden;
  } else if (fold.dataset.wasOpen) {
    fold.open = fold.dataset.wasOpen === "true";
    delete fold.dataset.wasOpen;
  }
}

function filter(hash = "") {
  const [verdict, kind, section, typed] = FILTERS.map((name) => form[name].value), text = typed.trim().toLowerCase();
  const active = Boolean(verdict || kind || section || text), items = all("[data-verdict]");
  for (const item of items) {
    item.hidden = Boolean(
      (verdict && !wordsOf(item.dataset.verdict).includes(verdict)) ||
      (kind && !wordsOf(item.dataset.kinds).includes(kind)) ||
      (section && !sectionsOf(item).includes(section)) ||
      (text && ![item.dataset.words, ...all(".text", item).map((part) => part.textContent)].some((words) => words.toLowerCase().includes(text))));
  }
  for (const holder of all("details.fold, .list")) {
    const shown = all("[data-verdict]:not([hidden])", holder), tally = holder.querySelector("[data-count]");
    holder.hidden = active && !shown.length;
    if (holder.matches("details")) unfold(holder, active);
    if (tally) tally.textContent = count(shown.length, tally.dataset.count);
  }
  for (const whole of all(".list > .all, .group > .all")) whole.hidden = Boolean(whole.parentNode.querySelector(".step[hidden]"));
  const shown = items.filter((item) => !item.hidden), lines = linesIn(shown, verdict);
  for (const square of all(".map a")) square.classList.toggle("dimmed", active && !lines.has(square.hash.slice(1)));
  form.shown.value = active ? `${count(findingsIn(shown).size, "finding")}, ${count(lines.size, "row")}` : "";
  const query = new URLSearchParams(FILTERS.map((name) => [name, form[name].value]).filter(([, value]) => value));
  history.replaceState("visited", "", `${location.pathname}${query.size ? "?" : ""}${query}${hash}`);
}

function clear(hash) {
  for (const name of FILTERS) form[name].value = "";
  filter(hash);
}

// The step in hand: where the keys act. It stays in hand while the search box or a button outside it has the focus.
let hand = null;
const HANDLED = ".step, .stop, .row, .sheet";

function take(item) {
  hand?.classList.remove("in-hand");
  hand = item;
  hand.classList.add("in-hand");
}

function show(item, block = "start") {
  if (!isSeen(item)) clear(location.hash);
  for (let fold = item.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  item.scrollIntoView({block});
  item.focus({preventScroll: true});
  if (item.matches(HANDLED)) take(item);
}

// Go to what the address points at. Only a link that was just followed may lift the filters to get there.
function reveal(isFollowed) {
  const id = decodeURIComponent(location.hash.slice(1));
  const target = document.getElementById(id) ?? all("[data-line], [data-findings]").find((each) => each.dataset.line === id || wordsOf(each.dataset.findings).includes(id));
  if (target && (isFollowed || isSeen(target))) show(target.closest("[data-verdict]") ?? target);
}

const stops = (within) => all(".step, .stop", within).filter((each) => isSeen(each) && !each.closest("details:not([open])"));

function move(by) {
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = stops().filter((each) => !hand || hand.compareDocumentPosition(each) & side).at(by > 0 || !hand ? 0 : -1);
  if (next) show(next);
}

async function copy(button) {
  getSelection().selectAllChildren(button);
  await navigator.clipboard?.writeText(button.textContent);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

const isTyping = (event) => event.target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey;

form.addEventListener("input", () => filter());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  clear();
  hand?.scrollIntoView({block: "nearest"});
});
form.addEventListener("keydown", (event) => {
  if (event.target !== form.text || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  form.text.blur();
  const next = hand && isSeen(hand) && !hand.matches(".sheet") ? hand : stops(hand?.closest(".sheet") ?? document).find((each) => each.matches(".step"));
  if (next) show(next, "nearest");
});
addEventListener("popstate", (event) => {
  setUp();
  reveal(event.state !== "visited");
});
document.addEventListener("focusin", (event) => {
  const item = event.target.closest(HANDLED);
  const isAroundIt = item?.contains(hand) && event.target !== item; // a fold, or the button below a list
  if (item && !isAroundIt) take(item);
});
document.addEventListener("click", (event) => {
  const button = event.target.closest(".commands button");
  if (button) copy(button);
  if (event.target.closest("a")?.getAttribute("href") === location.hash) reveal(true);
});
document.addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  if (event.key === "/") {
    event.preventDefault();
    form.text.focus();
  }
});
setUp();
reveal(false);
