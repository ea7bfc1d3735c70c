const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const folds = all("details");
const opened = () => folds.map((fold) => fold.open);
const reopen = (states) => states?.forEach((open, index) => (folds[index].open = open));

const failing = one("#failing");

const allUnfolded = () => all(".topic").every((topic) => topic.open);
const labelUnfold = () => (one("#unfold").textContent = `${allUnfolded() ? "Fold" : "Unfold"} everything`);
addEventListener("toggle", labelUnfold, { capture: true });
one("#unfold").addEventListener("click", () => {
  const open = !allUnfolded();
  all(".topic").forEach((topic) => (topic.open = open));
});

failing?.addEventListener("change", () => {
  if (failing.checked) all(".article").forEach((article) => (article.open = true));
});

// A link unfolds its target, and lifts the claims' filter if that hides it.
const reveal = (hash) => {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target?.matches("details")) return;
  target.open = true;
  if (failing?.checked && !target.offsetParent) {
    failing.checked = false;
    target.scrollIntoView();
  }
};
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link?.getAttribute("href").startsWith("#")) reveal(link.hash);
  if (link?.closest(":popover-open")) one("nav").hidePopover();
});

// Back and reload find the page as it was left. Folds go by name, since a new run may add some.
const nameOf = (fold) => `${fold.closest("section").id} ${fold.firstElementChild.firstChild?.data}`;
const storageKey = `ludochain ${location.pathname}${location.search}`;
const remember = () => {
  const open = Object.fromEntries(folds.map((fold) => [nameOf(fold), fold.open]));
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ open, failing: failing?.checked }));
  } catch {} // A browser may refuse storage.
};
const recalled = () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
  try {
    return JSON.parse(sessionStorage.getItem(storageKey));
  } catch {
    return null;
  }
};
addEventListener("pagehide", remember);
document.addEventListener("visibilitychange", remember);
const asLeft = recalled();
if (asLeft) {
  folds.forEach((fold) => (fold.open = asLeft.open[nameOf(fold)] ?? fold.open));
  if (failing) failing.checked = asLeft.failing;
} else {
  reveal(location.hash);
}

// An enlarged figure is a step in the history, so that Back closes it.
const enlarged = one("#enlarged");
const enlargeable = all(".enlarge img");
const followHistory = () => {
  const picture = enlargeable[history.state?.enlarged];
  if (!picture) return enlarged.close();
  Object.assign(enlarged.querySelector("img"), { src: picture.src, alt: picture.alt });
  enlarged.showModal();
};
enlargeable.forEach((picture, index) => {
  picture.parentElement.addEventListener("click", () => {
    history.pushState({ enlarged: index }, "");
    followHistory();
  });
});
enlarged.addEventListener("click", () => enlarged.close());
enlarged.addEventListener("close", () => {
  if (enlargeable[history.state?.enlarged] && !enlarged.open) history.back();
});
addEventListener("popstate", followHistory);
followHistory();

// A matrix that is too wide says so, or a number at its edge might pass for a shorter one.
const matrixWatcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    requestAnimationFrame(() => target.classList.toggle("overflows", target.scrollWidth > target.clientWidth));
  }
});
all(".matrix").forEach((matrix) => matrixWatcher.observe(matrix.parentElement));

// On paper nothing can be unfolded, so all is printed but the tables for look-up.
let beforePrinting;
addEventListener("beforeprint", () => {
  beforePrinting = opened();
  all("details:not(.look-up)").forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => reopen(beforePrinting));
