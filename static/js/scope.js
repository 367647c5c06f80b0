// Days go before a named period, so choosing a period clears them.
for (const form of document.querySelectorAll("form.scope")) {
  form.elements.period.addEventListener("change", () => {
    for (const day of form.querySelectorAll("[type=date]")) day.value = "";
  });
}
