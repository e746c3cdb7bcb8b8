/** Make an element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** Whether a key press is meant for a form field. */
export const isTyping = (event) => event.target.matches("input:not([type=checkbox], [type=radio]), textarea, select");

/** The value under a key that a user chose, which may be "constructor" or another name that every object has. */
export const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export const byId = (id) => document.getElementById(id);
