// Adding and removing rows of metadata.
const form = document.getElementById("metadata");
const add = form.querySelector("[data-add]");

form.addEventListener("click", ({ target }) => {
  if (target === add) {
    const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
    document.getElementById("pairs").append(row);
    row.querySelector("input").focus();
  } else if (target.matches("[data-remove]")) {
    (target.parentElement.nextElementSibling?.querySelector("input") ?? add).focus({ preventScroll: true });
    target.parentElement.remove();
  }
});
