"use strict";
const form = document.getElementById("filters");
const items = [...document.querySelectorAll("[data-verdict]")];
const folds = [...document.querySelectorAll("details.fold")];
const openAtFirst = new Set(folds.filter((fold) => fold.open));
const sectionsOf = (item) => item.dataset.sections.split("\n").filter(Boolean);

for (const name of new Set(items.flatMap(sectionsOf))) form.section.add(new Option(name, name));
form.hidden = false;

function filter() {
  const verdict = form.verdict.value, section = form.section.value, text = form.text.value.trim().toLowerCase();
  const active = Boolean(verdict || section || text);
  for (const item of items) {
    item.hidden = Boolean(
      (verdict && item.dataset.verdict !== verdict) ||
      (section && !sectionsOf(item).includes(section)) ||
      (text && !item.textContent.toLowerCase().includes(text)));
  }
  for (const fold of folds) {
    const matches = Boolean(fold.querySelector("[data-verdict]:not([hidden])"));
    fold.hidden = active && !matches;
    fold.open = active ? matches : openAtFirst.has(fold);
  }
  form.shown.value = active ? `${items.filter((item) => !item.hidden).length} shown` : "";
}

function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.hidden) {
    form.reset();
    filter();
  }
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
  target.focus();
}

function step(by) {
  const cards = [...document.querySelectorAll(".finding")].filter((card) => !card.hidden && card.closest("details")?.open !== false);
  const next = cards[Math.max(0, cards.indexOf(document.activeElement.closest(".finding")) + by)];
  if (next) reveal(next.id);
}

async function copy(button) {
  getSelection().selectAllChildren(button);
  await navigator.clipboard?.writeText(button.textContent);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const button = event.target.closest(".commands button"), link = event.target.closest("a[href^='#']");
  if (button) copy(button);
  if (link) reveal(link.hash.slice(1));
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  if (event.key === "/") {
    event.preventDefault();
    form.text.focus();
  }
});
reveal(location.hash.slice(1));
