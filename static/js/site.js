// Behaviour that any page can ask for with a data- attribute.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The second half of a double click sends nothing. On the window, so that it comes after any handler that cancels.
const DOUBLE_CLICK_MS = 1000;
let lastSent = {};
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  const isRepeat = lastSent.form === event.target && lastSent.button === event.submitter;
  if (isRepeat && event.timeStamp - lastSent.at < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent = { form: event.target, button: event.submitter, at: event.timeStamp };
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-back]")) history.back();
  if (event.target.closest("[data-reload]")) location.reload();
  if (event.target.closest("[data-print]")) print();
});

// Choosing files sends them. The note that was hidden then shows, since a large file takes a while.
document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-send-on-change]") || !event.target.value) return;
  event.target.form.querySelector("[data-while-sending]")?.removeAttribute("hidden");
  event.target.form.requestSubmit();
});

function unfoldTo(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Goes to the first refused field, or else to the message that refuses the whole form. A conflict's notice goes first.
function showError(root) {
  const firstShown = (selector) =>
    [...root.querySelectorAll(selector)].find((element) => {
      unfoldTo(element);
      return element.getClientRects().length;
    });
  const notice = () => firstShown("p.alert-danger[role=alert], form .alert-danger[role=alert]");
  const message = (root.querySelector("[data-stale]") && notice()) ?? firstShown(".field-error") ?? notice();
  if (!message) return;
  const field = message.matches(".field-error") && message.parentElement.querySelector(".is-invalid:is(input, select, textarea):enabled");
  const target = field && field.getClientRects().length ? field : message;
  if (target === message) message.tabIndex = -1;
  target.focus({ preventScroll: true });
  message.scrollIntoView({ block: "center", behavior: "instant" });
}

// After loading, so that neither autofocus nor the address's #fragment takes the page elsewhere again.
addEventListener("load", () => showError(document));
document.addEventListener("htmx:afterSettle", (event) => {
  // A preview that follows each key must not take the cursor away from a number that is half typed.
  const isTyping = document.activeElement.matches("textarea, input:is([type=text], [type=number], [type=search], [type=date])");
  if (!isTyping || event.detail.requestConfig?.triggeringEvent?.type === "submit") showError(event.target);
});
// The browser cannot point at a field that it refuses while that is folded away.
document.addEventListener("invalid", (event) => unfoldTo(event.target), true);
