// A list of defects to close: the box in its heading ticks every row, and the form says how many are ticked.

let formIsInView = true;

function countTicks() {
  const ticks = [...document.querySelectorAll("[data-tick]")];
  const ticked = ticks.filter((tick) => tick.checked).length;
  for (const all of document.querySelectorAll("[data-tick-all]")) {
    all.checked = ticked > 0 && ticked === ticks.length;
    all.indeterminate = ticked > 0 && ticked < ticks.length;
  }
  document.querySelector("[data-to-closing]").hidden = ticked === 0 || formIsInView;
  for (const counter of document.querySelectorAll("[data-ticked]")) {
    const total = ticked + Number(counter.dataset.ticked);
    counter.textContent = total.toLocaleString();
    counter.closest("button").disabled = total === 0;
  }
}

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-tick-all]")) {
    for (const tick of document.querySelectorAll("[data-tick]")) tick.checked = event.target.checked;
  }
  countTicks();
});

// Under a long list the form is out of sight, so a button leads to it.
new IntersectionObserver((entries) => {
  formIsInView = entries.at(-1).isIntersecting;
  countTicks();
}).observe(document.getElementById("closing"));

// Also after Back, when the browser has restored the ticks.
window.addEventListener("pageshow", countTicks);
