// <div data-slider="MIN MAX STEP"> puts a slider beside its number field. The field stays the exact value.

for (const holder of document.querySelectorAll("[data-slider]")) {
  const field = holder.querySelector("input");
  const [min, max, step] = holder.dataset.slider.split(" ");
  const slider = Object.assign(document.createElement("input"), { type: "range", min, max, step, value: field.value });
  slider.setAttribute("aria-label", holder.querySelector("label").textContent);
  slider.addEventListener("input", () => (field.value = slider.value));
  field.addEventListener("input", () => (slider.value = field.value));

  const row = Object.assign(document.createElement("div"), { className: "rule-slider" });
  field.replaceWith(row);
  row.append(field, slider);
}
