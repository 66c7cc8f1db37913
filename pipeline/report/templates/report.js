"use strict";
const form = document.getElementById("filters");
const FILTERS = ["verdict", "kind", "section", "text"];
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sectionsOf = (item) => item.dataset.sections.split("\n").filter(Boolean);
const wordsOf = (text = "") => text.split(" ").filter(Boolean);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const linesIn = (items) => new Set(items.flatMap((item) => [item, ...all("[data-line]", item)]).map((each) => each.dataset.line).filter(Boolean));
const findingsIn = (items) => new Set(items.flatMap((item) => wordsOf(item.dataset.findings)));

function setUp() {
  const items = all("[data-verdict]"), wanted = new URLSearchParams(location.search);
  for (const [select, names] of [[form.section, items.flatMap(sectionsOf)], [form.kind, items.flatMap((item) => wordsOf(item.dataset.kinds))]]) {
    select.length = 1;
    for (const name of new Set(names)) select.add(new Option(name, name));
  }
  for (const name of FILTERS) form[name].value = wanted.get(name) ?? "";
  for (const fold of all("details.fold")) fold.dataset.wasOpen = fold.open;
  form.hidden = false;
  filter();
}

function filter() {
  const [verdict, kind, section, typed] = FILTERS.map((name) => form[name].value), text = typed.trim().toLowerCase();
  const active = Boolean(verdict || kind || section || text), items = all("[data-verdict]");
  for (const item of items) {
    item.hidden = Boolean(
      (verdict && item.dataset.verdict !== verdict) ||
      (kind && !wordsOf(item.dataset.kinds).includes(kind)) ||
      (section && !sectionsOf(item).includes(section)) ||
      (text && !all(".text", item).some((part) => part.textContent.toLowerCase().includes(text))));
  }
  for (const holder of all("details.fold, .list, .group")) {
    const shown = all("[data-verdict]:not([hidden])", holder), tally = holder.querySelector("[data-count]");
    holder.hidden = active && !shown.length;
    if (holder.matches("details")) holder.open = active ? shown.length > 0 : holder.dataset.wasOpen === "true";
    if (tally) tally.textContent = count(shown.length, tally.dataset.count);
  }
  for (const whole of all(".list > .all")) whole.hidden = Boolean(whole.parentNode.querySelector(".step[hidden]"));
  const shown = items.filter((item) => !item.hidden), lines = linesIn(shown);
  for (const square of all(".map a")) square.classList.toggle("dimmed", active && !lines.has(square.hash.slice(1)));
  form.shown.value = active ? `${count(findingsIn(shown).size, "finding")}, ${count(lines.size, "row")}` : "";
  const query = new URLSearchParams(FILTERS.map((name) => [name, form[name].value]).filter(([, value]) => value));
  history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}${location.hash}`);
}

function clear() {
  for (const name of FILTERS) form[name].value = "";
  filter();
}

function show(item) {
  if (item.hidden) clear();
  item.closest("details")?.setAttribute("open", "");
  item.scrollIntoView();
  item.focus({preventScroll: true});
}

function reveal() {
  const id = decodeURIComponent(location.hash.slice(1));
  const target = document.getElementById(id) ?? all("[data-line]").find((each) => each.dataset.line === id);
  if (target) show(target.closest("[data-verdict]") ?? target);
}

const cards = () => all(".step").filter((card) => !card.hidden && card.closest("details")?.open !== false);

function move(by) {
  const next = cards()[Math.max(0, cards().indexOf(document.activeElement.closest(".step")) + by)];
  if (next) show(next);
}

async function copy(button) {
  getSelection().selectAllChildren(button);
  await navigator.clipboard?.writeText(button.textContent);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

const isTyping = (event) => event.target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey;

form.addEventListener("input", filter);
form.addEventListener("reset", (event) => {
  event.preventDefault();
  clear();
});
form.addEventListener("keydown", (event) => {
  if (event.target !== form.text || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  form.text.blur();
});
addEventListener("hashchange", reveal);
document.addEventListener("click", (event) => {
  const button = event.target.closest(".commands button");
  if (button) copy(button);
  if (event.target.closest("a")?.hash === location.hash) reveal();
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
reveal();
