"""What makes a page unusable on a phone, measured in the browser."""

PHONE_WIDTH = 360

PHONE_FAULTS = """() => {
    const faults = new Set();
    const screen = document.documentElement.clientWidth;
    const quote = element => (element.innerText || element.name || element.outerHTML).trim().slice(0, 40);
    const isShown = element => element.checkVisibility({visibilityProperty: true}) && !isOnlySpoken(element);
    const isClipped = element => element.offsetWidth <= 1 && getComputedStyle(element).overflow === "hidden";
    const isOnlySpoken = element => element && (isClipped(element) || isOnlySpoken(element.parentElement));

    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (!text.data.trim() || parent.closest("svg")) continue;
        range.selectNodeContents(text);
        const lines = new Set([...range.getClientRects()].filter(box => box.width).map(box => Math.round(box.top)));
        if (lines.size < 2) continue;
        // Two Chinese characters, or four or five letters.
        const isThin = range.getBoundingClientRect().width < 2.6 * parseFloat(getComputedStyle(parent).fontSize);
        if (isThin && isShown(parent)) faults.add(`wraps to a letter or two a line: ${text.data.trim().slice(0, 40)}`);
    }

    // A grid, such as the sheet of an upload, is meant to be moved sideways.
    const inGrid = element => element.closest("[data-grid], table.sheet, table.rule-heat");
    const needed = "button, .btn, input, select, textarea, summary, .table, .tree a";
    for (const element of document.querySelectorAll(needed)) {
        const {left, right} = element.getBoundingClientRect();
        if ((left < -1 || right > screen + 1) && isShown(element) && !inGrid(element))
            faults.add(`off screen: ${element.localName} ${quote(element)}`);
    }
    return [...faults].slice(0, 5);
}"""

UNFOLD = "document.querySelectorAll('main details').forEach(fold => fold.open = true)"
