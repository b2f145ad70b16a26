// One image: its story, its concepts, and each set as the model saw it.

const PANEL_HEADINGS = { enough: "Minimal sufficient sets", needed: "Necessary sets, each one hidden" };
const hatching = element("input", { type: "checkbox", checked: true });

function labelled(role, canvas) {
  return element("figure", {}, element("div", { className: "role" }, report.roles[role]), canvas);
}

function panelsOf(image, role) {
  const figures = image.panels
    .filter((panel) => panel[0] === role)
    .map(([, indices, title, caption]) => {
      const kept = namesIn(image, indices);
      const picture = pictureOf(image, title, hatching.checked && kept.length ? { kept, marked: kept } : { kept });
      return element("figure", {}, picture, element("figcaption", {}, element("b", {}, title), caption));
    });
  if (!figures.length) return [];
  return [element("h2", {}, PANEL_HEADINGS[role]), element("div", { className: "panels" }, ...figures)];
}

/** The sets, with a switch that takes the hatching away and leaves just what the model saw. */
function setsOf(image) {
  const sets = element("div");
  const show = () => sets.replaceChildren(...Object.keys(PANEL_HEADINGS).flatMap((role) => panelsOf(image, role)));
  hatching.onchange = show;
  show();
  const label = element("label", { className: "note" }, hatching, " Hatch what is hidden (the model saw no stripes)");
  return element("div", { className: "sets" }, image.panels.length && label, sets);
}

/** Links back to the browser, and to the neighbours among the images that its filters leave. */
function neighbours(image, query) {
  const images = matching(query);
  const place = images.indexOf(image);
  const link = (other, rel, text) =>
    other && element("a", { rel, href: address("image", query, { name: other.name }) }, text);
  const page = place >= PAGE ? Math.floor(place / PAGE) + 1 : null;
  return element(
    "p",
    { className: "crumb" },
    element("a", { href: address("images", query, { name: null, page }) }, "Back to the images"),
    link(images[place - 1], "prev", "← Previous"),
    link(images[place + 1], "next", "Next →"),
  );
}

function showImage(query) {
  const view = document.getElementById("image");
  const image = imageNamed.get(query.get("name"));
  const heading = element("h1", { tabIndex: -1 }, image ? image.story[0] : "This report does not hold that image.");
  if (!image) return view.replaceChildren(heading);
  const map = element("canvas", { role: "img", ariaLabel: `Concepts: ${image.concepts.join(", ")}` });
  const legend = element("div", { className: "legend" });
  view.replaceChildren(
    neighbours(image, query),
    heading,
    element("p", { className: "lead" }, image.story.slice(1).join(" ")),
    element("p", { className: "note" }, `${image.name}, a ${image.split} image. ${image.notes}`),
    element(
      "div",
      { className: "views" },
      labelled("photo", pictureOf(image, image.name)),
      labelled("concepts", map),
      legend,
    ),
    setsOf(image),
  );
  showConcepts(image, map, legend);
}

addEventListener("keydown", (event) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  const plain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
  if (rel && plain) document.querySelector(`#image.current a[rel=${rel}]`)?.click();
});
