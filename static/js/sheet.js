// The drawn sheet of a preview: moving about it, and correcting it through one shared menu.

(() => {
  // A tablet shows no scroll bar, so the edge fades while there are more columns.
  const box = document.querySelector(".sheet-scroll");
  if (box) {
    const markEdge = () => box.classList.toggle("goes-on", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
    box.addEventListener("scroll", markEdge);
    new ResizeObserver(markEdge).observe(box);
  }

  const menu = document.querySelector("#sheet-menu");
  if (!menu) return;
  const form = document.querySelector("#corrections");
  const panel = document.querySelector("#sheet");
  const rows = [...panel.querySelectorAll(".sheet tr:not(.gap)")];
  const headers = new Map([...panel.querySelectorAll("thead th")].map((header) => [header.dataset.column, header]));
  const letters = [undefined, ...headers.keys()];
  const CELL = ".sheet :is(th, td[data-column])";
  const LAST_CORRECTED = `corrected ${location.pathname}`;
  const MARGIN = 8;
  let tabStop, opener, scope;

  const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
  const filled = (sentence, value) => sentence.replace(/%\(\w+\)s/, () => clipped(value, 24));
  const textOf = (cell) => cell.querySelector(":scope > span")?.textContent ?? "";

  // A scope is one thing that a click can correct: its name, its kind of answer, its subject and its present reading.

  function wordScope(word, now) {
    return { name: word ? filled(menu.dataset.every, word) : menu.dataset.everyBlank, kind: "words", about: word, now };
  }

  function columnScope(letter) {
    const { key, field } = headers.get(letter).dataset;
    return { name: filled(menu.dataset.column, letter), kind: key ? "columns" : "outside", about: key, now: field };
  }

  function rowScope(row) {
    return { name: filled(menu.dataset.row, row), kind: "rows", about: `${panel.dataset.place}:${row}` };
  }

  function scopesOf(cell) {
    const { column, claim, word, labels = "[]" } = cell.dataset;
    const { row } = cell.parentElement.dataset;
    if (!row) return [columnScope(column)];
    if (!column) return [rowScope(row)];
    const ofLabels = JSON.parse(labels).map(([key, field]) => (
      { name: filled(menu.dataset.label, key), kind: "columns", about: key, now: field }
    ));
    const ofColumn = headers.get(column).dataset.key && !ofLabels.length ? [columnScope(column)] : [];
    const about = `${panel.dataset.place}:${column}${row}`;
    const own = claim ? [{ name: filled(menu.dataset.cell, column + row), kind: "cells", about, now: claim }] : [];
    if (word !== undefined) own.push(wordScope(textOf(cell), claim));
    return [...ofLabels, ...(claim === "heading" ? [...ofColumn, ...own] : [...own, ...ofColumn]), rowScope(row)];
  }

  function open(element, title, scopes) {
    opener = element;
    opener.classList.add("chosen");
    menu.querySelector("h2").textContent = clipped(title, 120) || scopes[0].name;
    const bar = menu.querySelector(".scopes");
    bar.hidden = scopes.length === 1 && !title;
    bar.replaceChildren(...scopes.map((each) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: each.name });
      button.addEventListener("click", () => show(each, button));
      return button;
    }));
    menu.showModal();
    const choices = show(scopes[0], bar.firstChild);
    (choices.find((choice) => choice.value === scope.now) ?? choices[0])?.focus();
  }

  function show(chosen, button) {
    scope = chosen;
    for (const other of button.parentElement.children) other.setAttribute("aria-pressed", other === button);
    for (const part of menu.querySelectorAll("[data-kind]")) part.hidden = part.dataset.kind !== scope.kind;
    const choices = [...menu.querySelectorAll(`[data-kind="${scope.kind}"] button`)];
    for (const choice of choices) choice.setAttribute("aria-current", choice.value === scope.now);
    placeMenu();
    return choices;
  }

  // Under the cell or, where there is no room, beside it.
  function placeMenu() {
    const cell = opener.getBoundingClientRect();
    const { width, height } = menu.getBoundingClientRect();
    const within = (start, size, room) => `${Math.max(MARGIN, Math.min(start, room - size - MARGIN))}px`;
    const beside = cell.right + width + MARGIN < innerWidth ? cell.right : cell.left - width;
    menu.style.left = within(cell.bottom + height + MARGIN < innerHeight ? cell.left : beside, width, innerWidth);
    menu.style.top = within(cell.bottom, height, innerHeight);
  }

  function correct(value) {
    const answers = scope.kind === "rows" ? { [value]: [scope.about] } : { [scope.kind]: { [scope.about]: value } };
    const input = { type: "hidden", name: "correction", value: JSON.stringify(answers) };
    form.append(Object.assign(document.createElement("input"), input));
    opener.classList.add("waiting");
    const at = { row: opener.parentElement.dataset.row, column: opener.dataset.column, place: panel.dataset.place };
    sessionStorage.setItem(LAST_CORRECTED, JSON.stringify({ ...at, left: box?.scrollLeft, top: box?.scrollTop }));
    menu.close();
    // A large file takes a while to read, so its corrections are gathered and sent together.
    if (!("gather" in form.dataset)) return form.requestSubmit();
    const pending = form.querySelector(".sheet-pending");
    pending.hidden = false;
    pending.querySelector("strong").textContent = form.querySelectorAll("input[name=correction]").length;
  }

  function openAt(cell) {
    moveTo(cell);
    open(cell, cell.dataset.key ?? textOf(cell), scopesOf(cell));
  }

  // The whole sheet is one stop of the Tab key, and the arrow keys move within it.
  function moveTo(cell, focus = true) {
    if (!cell) return;
    tabStop?.removeAttribute("tabindex");
    (tabStop = cell).tabIndex = 0;
    if (focus) cell.focus();
  }

  function cellAt(row, letter) {
    return row?.querySelector(letter ? `[data-column="${letter}"]` : "th[scope=row]");
  }

  function neighbour(cell, down, across) {
    let [row, column] = [rows.indexOf(cell.parentElement), letters.indexOf(cell.dataset.column)];
    while (rows[(row += down)] && (column += across) in letters) {
      const found = cellAt(rows[row], letters[column]); // none under a merged cell
      if (found) return found;
    }
  }

  function goToLinkedCell() {
    const target = document.getElementById(location.hash.slice(1));
    const cell = target?.matches(".sheet tr") ? cellAt(target) : target?.closest(CELL);
    cell?.scrollIntoView({ block: "center", inline: "center" });
    moveTo(cell);
  }

  function returnToLastCorrection() {
    const last = JSON.parse(sessionStorage.getItem(LAST_CORRECTED));
    sessionStorage.removeItem(LAST_CORRECTED);
    if (last?.place !== panel.dataset.place || !box) return;
    box.scrollTo(last.left, last.top);
    moveTo(cellAt(rows.find((row) => row.dataset.row === last.row), last.column));
  }

  panel.addEventListener("click", ({ target }) => {
    const [cell, chip] = [target.closest(CELL), target.closest("[data-every]")];
    if (chip) open(chip, "", [wordScope(chip.dataset.every, chip.dataset.claim)]);
    else if (cell && (getSelection().isCollapsed || !cell.contains(getSelection().anchorNode))) openAt(cell);
  });

  panel.addEventListener("keydown", (event) => {
    const cell = event.target.closest(CELL);
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const inRow = [...cell.parentElement.children].filter((each) => each.matches(CELL));
    if (step) moveTo(neighbour(cell, ...step));
    else if (["Home", "End"].includes(event.key)) moveTo(inRow.at(event.key === "Home" ? 0 : -1));
    else if (["Enter", " "].includes(event.key)) openAt(cell);
    else return;
    event.preventDefault();
  });

  menu.addEventListener("click", ({ target }) => {
    const choice = target.closest(".options button");
    if (choice) correct(choice.value);
    else if (target === menu || target.closest("[data-close]")) menu.close();
  });

  menu.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const buttons = [...menu.querySelectorAll(".scopes button, .options button")].filter((each) => each.offsetParent);
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length)?.focus();
    event.preventDefault();
  });

  menu.addEventListener("close", () => {
    for (const each of panel.querySelectorAll(".chosen")) each.classList.toggle("chosen", menu.open && each === opener);
  });
  addEventListener("resize", () => menu.open && placeMenu());
  addEventListener("hashchange", goToLinkedCell);

  const first = panel.querySelector(".sheet td.asked") ?? panel.querySelector(".sheet td.tone-unclaimed");
  moveTo(first ?? panel.querySelector(CELL), false);
  if (first) {
    // To the middle, as the box's right edge is faded and its headings are sticky.
    const past = (start, size, room) => (start + size > room * 0.8 ? start + (size - room) / 2 : 0);
    box.scrollTo(past(first.offsetLeft, first.offsetWidth, box.clientWidth), past(first.offsetTop, first.offsetHeight, box.clientHeight));
  }
  goToLinkedCell();
  returnToLastCorrection();
})();
