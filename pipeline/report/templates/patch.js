
// Putting a reply into the page. What the reply marks as kept stays where it is, so the browser need not lay it out again.

const heldPieces = () => new Map(all("[data-digest]").map((each) => [each.dataset.digest, each]));

// The element that stands for `fresh`: a held piece, `fresh` itself, or `old` brought up to date around its held pieces.
function merged(fresh, old, held) {
  if (fresh.dataset.kept) return held.get(fresh.dataset.kept);
  if (!fresh.querySelector("[data-kept]")) return fresh;
  const holder = old ?? fresh, twins = new Map([...(old?.children ?? [])].map((child) => [child.id, child]));
  const children = new Set([...fresh.children].map((child) => merged(child, child.id ? twins.get(child.id) : null, held)));
  for (const {name, value} of fresh.attributes) if (name !== "open" && holder.getAttribute(name) !== value) holder.setAttribute(name, value);
  for (const child of [...holder.children]) if (!children.has(child)) child.remove();
  let next = holder.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else holder.insertBefore(child, next);
  }
  return holder;
}

// Note which folds are open. Returns a function that sets the same on any that have been replaced since.
function rememberFolds() {
  const folds = all("details.fold, details[open]").map((details) => {
    const holder = details.closest("[id]");
    return {details, id: holder.id, at: holder === details ? null : all("details", holder).indexOf(details)};
  });
  return () => {
    for (const {details, id, at} of folds.filter((fold) => !fold.details.isConnected)) {
      const same = document.getElementById(id), twin = same && at !== null ? all("details", same)[at] : same;
      if (twin) twin.open = details.dataset.wasOpen ? details.dataset.wasOpen === "true" : details.open;
    }
  };
}

// Make `html` the page's main element. Returns the typed text that had to go.
function patch(html, held) {
  const fresh = Object.assign(document.createElement("template"), {innerHTML: html}).content.firstElementChild;
  const old = document.querySelector("main"), restoreFolds = rememberFolds(), restoreTyping = rememberTyping();
  const main = merged(fresh, old, held);
  if (main !== old) old.replaceWith(main);
  restoreFolds();
  return restoreTyping();
}
