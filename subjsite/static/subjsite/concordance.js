// Shows the attributes of the type that the ticked hits are to get.
const type = document.getElementById("label-type");

function showAttributes() {
  for (const node of type.form.querySelectorAll("[data-type]")) {
    node.hidden = node.disabled = node.dataset.type !== type.value;
  }
}

if (type) {
  type.addEventListener("change", showAttributes);
  addEventListener("pageshow", showAttributes);
}
