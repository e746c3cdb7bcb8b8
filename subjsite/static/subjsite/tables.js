// Tables in a narrow place. A list (`stacks`) gives up its columns, and any other table scrolls by itself.
const main = document.querySelector("main");

/** So that CSS can show a heading beside each cell. */
function copyHeadings(table) {
  const headings = [...table.tHead.lastElementChild.cells].map((cell) => cell.textContent);
  for (const row of table.querySelectorAll("tbody tr")) {
    let column = headings.length; // from the right, because a row's first cell may be in the row above
    for (const cell of [...row.cells].reverse()) {
      column -= cell.colSpan;
      if (cell.colSpan === 1 && headings[column]) cell.dataset.heading = headings[column];
    }
  }
}

function isTooWide(table) {
  const { paddingLeft, paddingRight } = getComputedStyle(table.parentElement);
  return table.scrollWidth > table.parentElement.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) + 1;
}

/** A table that scrolls takes the focus, so that the arrow keys can scroll it. */
function fit() {
  const tables = [...main.querySelectorAll("table")].filter((table) => table.checkVisibility());
  const tooWide = new Set(tables.filter(isTooWide));
  for (const table of tables) {
    if (table.classList.toggle("scrolls", tooWide.has(table))) table.tabIndex = 0;
    else table.removeAttribute("tabindex");
  }
}

function prepare() {
  main.querySelectorAll("table.stacks").forEach(copyHeadings);
  fit();
}

prepare();
document.addEventListener("htmx:afterSwap", prepare);
document.addEventListener("toggle", fit, true);
new ResizeObserver(() => requestAnimationFrame(fit)).observe(main);
