// What every page does.
import "./tables.js";

const navigation = document.querySelector("nav[data-section]");
navigation?.querySelector(`[data-name="${navigation.dataset.section}"]`)?.setAttribute("aria-current", "page");

// Choosing in a filter bar applies the filter at once.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("form.filters select")) return;
  const dependent = target.form.elements[target.dataset.clears];
  if (dependent) dependent.value = "";
  target.form.requestSubmit();
});
