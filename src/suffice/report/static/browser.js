// The image browser. Its whole state is in the address, so that every view has a link.

const PAGE = 48;
const CLAUSES_OFFERED = 60;
const filters = document.getElementById("filters");

const namesIn = (image, indices) => indices.map((index) => image.concepts[index]);

function hasClause(image, clause, match) {
  if (!clause.every((name) => image.concepts.includes(name))) return false;
  const isClause = (set) => set.length === clause.length && namesIn(image, set).every((name) => clause.includes(name));
  return match === "present" || image.sets.some(isClause);
}

const TESTS = {
  class: (image, name) => image.predicted === name,
  concept: (image, name) => image.concepts.includes(name),
  clause: (image, _, query) => hasClause(image, query.getAll("clause"), query.get("match")),
  label: (image, name) => image.label?.toLowerCase() === name.toLowerCase(),
  answer: (image, answer) => image.answer === answer,
  search: (image, state) =>
    state === "blank" ? image.sets[0]?.length === 0 : state === "nothing" ? !image.sets.length : image.status === state,
  text: (image, text) => image.name.toLowerCase().includes(text.toLowerCase()),
};

/** The images that pass every filter of the query, or every one but `ignored`. */
function matching(query, ignored) {
  const active = Object.keys(TESTS).filter((name) => name !== ignored && query.get(name));
  return report.images.filter((image) => active.every((name) => TESTS[name](image, query.get(name), query)));
}

/** Each value that the images have, with how many have it. */
function tally(images, valuesOf) {
  const counts = new Map();
  for (const value of images.flatMap(valuesOf)) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts];
}

/** Offers the choices that leave some image, and the chosen one even if it leaves none. */
function offer(name, choices, chosen, describe = (value) => value) {
  const options = choices.map(([value, count]) => new Option(`${describe(value)} (${count})`, value));
  if (chosen && !choices.some(([value]) => value === chosen)) options.unshift(new Option(describe(chosen), chosen));
  filters.elements[name].replaceChildren(new Option("Any", ""), ...options);
  filters.elements[name].value = chosen ?? "";
}

function showFilters(query) {
  const valuesOf = {
    class: (image) => image.predicted,
    concept: (image) => image.concepts,
    label: (image) => image.label,
  };
  for (const [name, values] of Object.entries(valuesOf)) {
    offer(
      name,
      tally(matching(query, name), values).sort(([a], [b]) => a.localeCompare(b)),
      query.get(name),
    );
  }
  const setsOf = (image) => image.sets.filter((set) => set.length).map((set) => JSON.stringify(namesIn(image, set)));
  const clauses = tally(matching(query, "clause"), setsOf).sort(([, a], [, b]) => b - a);
  const chosen = query.has("clause") ? JSON.stringify(query.getAll("clause")) : null;
  offer("clause", clauses.slice(0, CLAUSES_OFFERED), chosen, (value) => JSON.parse(value).join(" ∧ "));
  for (const name of ["answer", "search", "text"]) filters.elements[name].value = query.get(name) ?? "";
  Object.assign(filters.elements.match, {
    value: query.get("match") === "present" ? "present" : "",
    disabled: !chosen,
  });
}

/** A photo and, where the query asks for a set that is enough, that set as the model saw it. */
function tile(image, query) {
  const clause = query.getAll("clause");
  const marks = clause.length ? { marked: clause } : {};
  const alone = clause.length ? query.get("match") !== "present" : query.get("search") === "blank";
  const photo = pictureOf(image, image.name, alone ? {} : marks);
  return element(
    "a",
    { className: "example", href: address("image", query, { name: image.name }), title: image.name },
    alone
      ? element(
          "span",
          { className: "pair" },
          photo,
          pictureOf(image, "As the model saw it", { kept: clause, ...marks }),
        )
      : photo,
    element("b", {}, image.predicted),
    image.answer === "wrong" && element("small", { className: "wrong" }, `✗ labelled ${image.label}`),
    element("small", {}, image.name),
  );
}

function showBrowser(query) {
  const images = matching(query);
  const pages = Math.max(1, Math.ceil(images.length / PAGE));
  const page = Math.min(pages, Math.max(1, parseInt(query.get("page")) || 1));
  const link = (to, text) =>
    to >= 1 && to <= pages && element("a", { href: address("images", query, { page: to }) }, text);
  const paging = [
    link(page - 1, "Previous page"),
    pages > 1 && element("span", {}, `Page ${page} of ${pages}`),
    link(page + 1, "Next page"),
  ];
  showFilters(query);
  document.getElementById("tally").textContent = images.length ? counted(images.length, "image") : "No image matches.";
  document.getElementById("clear").hidden = !Object.keys(TESTS).some((name) => query.get(name));
  document
    .getElementById("grid")
    .replaceChildren(...images.slice((page - 1) * PAGE, page * PAGE).map((image) => tile(image, query)));
  document.getElementById("pages").replaceChildren(...paging.filter(Boolean));
}

filters?.addEventListener("submit", (event) => event.preventDefault());
filters?.addEventListener("input", (event) => {
  const chosen = Object.fromEntries(new FormData(filters));
  const target = address("images", "", { ...chosen, clause: JSON.parse(chosen.clause || "[]") });
  // Typing is not a step in the history, as a choice from a list is.
  history[event.target.name === "text" ? "replaceState" : "pushState"](null, "", target);
  showBrowser(new URLSearchParams(target.split("?")[1]));
});
