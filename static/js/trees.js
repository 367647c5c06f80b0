// The drawn tree is nested <details>, which fold without any script. This adds the buttons and the arrow keys.

function stopsOf(tree) {
  const isFoldedAway = (stop) => stop.closest("li").closest("details:not([open])");
  return [...tree.querySelectorAll("summary, a")].filter((stop) => !isFoldedAway(stop));
}

function moveInTree(tree, from, key) {
  const stops = stopsOf(tree);
  const place = stops.indexOf(from);
  const branch = from.matches("summary") ? from.parentElement : null;
  if (key === "ArrowLeft" && branch?.open) branch.open = false;
  else if (key === "ArrowLeft") from.closest("li").closest("details")?.querySelector("summary").focus();
  else if (key === "ArrowRight" && branch && !branch.open) branch.open = true;
  else if (key === "ArrowDown" || (key === "ArrowRight" && branch)) stops[place + 1]?.focus();
  else if (key === "ArrowUp") stops[place - 1]?.focus();
  else if (key === "Home") stops[0].focus();
  else if (key === "End") stops.at(-1).focus();
  else return false;
  return true;
}

for (const panel of document.querySelectorAll("[data-tree]")) {
  const tree = panel.querySelector(".tree");
  const setAll = (open) => tree.querySelectorAll("li li details").forEach((branch) => (branch.open = open));
  panel.querySelector("[data-fold]")?.addEventListener("click", () => setAll(false));
  panel.querySelector("[data-unfold]")?.addEventListener("click", () => {
    setAll(true);
    tree.querySelector("details").open = true;
  });
  tree.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (moveInTree(tree, event.target, event.key)) event.preventDefault();
  });
}

// <input data-narrow="ID"> hides the children of ID that lack its text, unless they are ticked.
for (const search of document.querySelectorAll("[data-narrow]")) {
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const row of document.getElementById(search.dataset.narrow).children) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted) && !row.querySelector(":checked");
    }
  });
}

// A failed update would leave the last answer beside the new findings, so the form is then sent the ordinary way.
for (const form of document.querySelectorAll("[data-submit-on-failure]")) {
  for (const failure of ["htmx:sendError", "htmx:responseError"]) form.addEventListener(failure, () => form.submit());
}

// On a phone the answer lies below the form, where pressing the button would seem to do nothing.
document.getElementById("answer")?.addEventListener("htmx:afterSettle", (event) => {
  if (event.detail.requestConfig.triggeringEvent?.type === "submit") event.currentTarget.scrollIntoView({ block: "nearest" });
});
