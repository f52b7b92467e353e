// What the other scripts share. Users' text only ever enters the page as text nodes.

const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node.matches(USERS_TEXT) ? withDirection(node) : node;
}

const USERS_TEXT = "bdi, [dir=auto]:not(input)";
const withDirection = (node) => Object.assign(node, { dir: directionOf(node.textContent) });
document.querySelectorAll(USERS_TEXT).forEach(withDirection);

/** Text whose direction is its own, and does not disturb its neighbours. */
const isolated = (text) => element("bdi", {}, text);

const count = (n) => n.toLocaleString("en");
const number = (value) => (value == null ? "-" : value.toFixed(4));
const signed = (value) => (value == null || value < 0 ? "" : "+") + number(value);

const TONES = { w: "good", l: "bad", t: "flat" };
const collator = new Intl.Collator(undefined, { numeric: true });

/** A comparison for sorting, with unknowns last in either direction. */
function ordering(keyOf, direction) {
  return (first, second) => {
    const [a, b] = [keyOf(first), keyOf(second)];
    if (a == null || b == null) return (a == null) - (b == null);
    return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  };
}

function markSorted(header, direction) {
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}
