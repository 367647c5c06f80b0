// On a phone, a table whose columns have no room becomes a list of cards: a row is a card, and each cell has its heading
// beside it. A table that is read as a grid, such as a confusion matrix, has data-grid and scrolls sideways instead.

(() => {
  const PHONE = matchMedia("screen and (max-width: 767.98px)");
  const READABLE_COLUMN_PX = 140;
  const LONG_TEXT = 60;
  const CONTROLS = "a, button, input, select";

  const textOf = (element) => element.textContent.replace(/\s+/g, " ").trim();
  const bodyRows = (table) => [...table.rows].filter((row) => row.parentElement !== table.tHead);

  // A heading that spans columns leads the headings under it.
  function columnLabels(table) {
    const labels = [];
    const freeFromRow = [];
    [...(table.tHead?.rows ?? [])].forEach((row, number) => {
      let column = 0;
      for (const cell of row.cells) {
        while (freeFromRow[column] > number) column++;
        const text = cell.querySelector(":scope > .visually-hidden:only-child") ? "" : cell.innerText.trim().split("\n")[0];
        for (const end = column + cell.colSpan; column < end; column++) {
          labels[column] = [labels[column], text].filter(Boolean).join(" · ");
          freeFromRow[column] = number + cell.rowSpan;
        }
      }
    });
    return labels;
  }

  function partOf(cell, label, isFirst) {
    if (!textOf(cell) && !cell.querySelector(`${CONTROLS}, textarea, svg, img, .bi, .bar, .box`)) return "empty";
    if (!textOf(cell) && cell.querySelector("[type=checkbox], [type=radio]")) return label ? "beside" : "tick";
    const isLong = textOf(cell).length > LONG_TEXT;
    if (!label || (isFirst && (isLong || cell.matches("th") || cell.querySelector("a, strong, details")))) return "whole";
    const needsWidth = isLong || cell.querySelector("select, textarea, .form-control, ul");
    return needsWidth ? "below" : "beside";
  }

  function labelCells(table, labels) {
    const cells = bodyRows(table).flatMap((row) => [...row.cells]);
    for (const row of bodyRows(table)) {
      let column = 0;
      let isFirst = true;
      for (const cell of row.cells) {
        cell.dataset.label = cell.colSpan > 1 && (column === 0 || labels[column] !== labels[column + 1]) ? "" : (labels[column] ?? "");
        cell.dataset.part = partOf(cell, cell.dataset.label, isFirst);
        isFirst &&= cell.dataset.part === "tick";
        column += cell.colSpan;
      }
    }
    // So that the cards of one list look alike.
    const wide = new Set(cells.filter((cell) => cell.dataset.part === "below").map((cell) => cell.dataset.label));
    for (const cell of cells) if (cell.dataset.part === "beside" && wide.has(cell.dataset.label)) cell.dataset.part = "below";
  }

  // Some browsers stop telling a screen reader that it is a table once it is not drawn as one.
  function keepRoles(table) {
    table.setAttribute("role", "table");
    for (const row of table.rows) {
      row.parentElement.setAttribute("role", "rowgroup");
      row.setAttribute("role", "row");
      const heading = row.parentElement === table.tHead ? "columnheader" : "rowheader";
      for (const cell of row.cells) cell.setAttribute("role", cell.matches("th") ? heading : "cell");
    }
  }

  // Each column needs the width of its longest line, or enough to wrap that line readably.
  function hasRoom(table) {
    const { paddingLeft, paddingRight } = getComputedStyle(table.parentElement);
    const room = table.parentElement.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    if (table.offsetWidth > room + 1) return false;
    const fullest = bodyRows(table).reduce((most, row) => (row.cells.length > most.length ? [...row.cells] : most), []);
    const given = fullest.map((cell) => cell.offsetWidth);
    table.dataset.layout = "unwrapped";
    const wanted = fullest.map((cell) => Math.min(cell.offsetWidth, READABLE_COLUMN_PX));
    delete table.dataset.layout;
    return wanted.every((width, column) => given[column] >= width - 1);
  }

  function layOut(root) {
    for (const table of root.querySelectorAll("table.table:not([data-grid])")) {
      delete table.dataset.layout;
      if (!PHONE.matches || hasRoom(table)) continue;
      labelCells(table, columnLabels(table));
      keepRoles(table);
      table.dataset.layout = "cards";
    }
  }

  // A phone's keyboard and address bar change only the height.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) layOut(document);
    width = innerWidth;
  });
  document.addEventListener("toggle", (event) => event.target.open && layOut(event.target), true);
  document.addEventListener("htmx:afterSwap", (event) => layOut(event.target.closest("table")?.parentElement ?? event.target));
  layOut(document);
})();
