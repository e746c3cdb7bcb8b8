// Ticking rows for a bulk action. Shift ticks a range.
const form = document.querySelector("form[data-choosing]");
const boxes = [...(form?.querySelectorAll("[data-tick]") ?? [])];
const all = form?.querySelector("[data-tick-all]");
let last = null;

function update() {
  const count = boxes.filter((box) => box.checked).length;
  for (const node of form.querySelectorAll("[data-ticks]")) node.textContent = count;
  for (const node of form.querySelectorAll("[data-needs-ticks]")) node.hidden = !count;
  for (const node of form.querySelectorAll("[data-needs-all]")) node.hidden = count < boxes.length;
  if (all) Object.assign(all, { checked: count === boxes.length, indeterminate: count > 0 && count < boxes.length });
}

if (boxes.length) {
  form.addEventListener("click", ({ target, shiftKey }) => {
    const index = boxes.indexOf(target);
    if (target !== all && index < 0) return;
    const other = shiftKey && last !== null ? last : index;
    const affected = target === all ? boxes : boxes.slice(Math.min(index, other), Math.max(index, other) + 1);
    for (const box of affected) box.checked = target.checked;
    last = index < 0 ? null : index;
    update();
  });
  addEventListener("pageshow", update); // the back button restores ticks
}

// site.js clears one dependent filter, but a label's value depends on the type too, through its attribute.
document.addEventListener(
  "change",
  ({ target }) => {
    const label = target.matches("form.filters [name=type]") && target.form.elements.label;
    if (label) label.value = "";
  },
  { capture: true },
);
