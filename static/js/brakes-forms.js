// <button data-tick="NAME"> ticks its form's boxes of that name; data-only names a JSON list of the values to tick.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-tick]");
  if (!button) return;
  const only = button.dataset.only && pageData(button.dataset.only);
  for (const box of button.form.querySelectorAll(`[name=${button.dataset.tick}]`)) {
    box.checked ||= !only || only.includes(box.value);
  }
});
