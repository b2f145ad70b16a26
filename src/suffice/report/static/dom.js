// The report's data, and the only way that elements are made: users' text is never parsed as HTML.

const report = JSON.parse(document.getElementById("data").textContent);
const imageNamed = new Map(report.images.map((image) => [image.name, image]));

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** The address of a view, from its query with some values changed. An empty value is left out. */
function address(view, query, changes = {}) {
  const changed = new URLSearchParams(query);
  for (const [name, values] of Object.entries(changes)) {
    changed.delete(name);
    for (const value of [values].flat()) if (value) changed.append(name, value);
  }
  return `#${view}${changed.size ? "?" : ""}${changed}`;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
