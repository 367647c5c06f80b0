// Behaviour that any page can ask for with a data- attribute.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-back]")) history.back();
  if (event.target.closest("[data-print]")) print();
});

// Choosing files sends them. The note that was hidden then shows, since a large file takes a while.
document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-send-on-change]") || !event.target.value) return;
  event.target.form.querySelector("[data-while-sending]")?.removeAttribute("hidden");
  event.target.form.requestSubmit();
});
