// Shows the one view that the address names. Without a script, and in print, the views follow one another.

const views = [...document.querySelectorAll("[data-view]")];
const DRAWN = { images: showBrowser, image: showImage };

function route() {
  const [name, search] = location.hash.slice(1).split(/\?(.*)/s);
  const query = new URLSearchParams(search);
  const isClass = (view) =>
    name === "classes" && view.dataset.class && JSON.parse(view.dataset.class) === query.get("class");
  const current = views.find(isClass) ?? views.find((view) => name && view.id === name) ?? views[0];
  DRAWN[current.id]?.(query);
  for (const view of views) view.classList.toggle("current", view === current);
  const section = current.id === "image" ? "images" : current.id || "classes";
  for (const link of document.querySelectorAll(".top a"))
    link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  return current;
}

addEventListener("hashchange", () => {
  route().querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
});

// From the browser or an image, that view is printed; from anywhere else, the whole report.
addEventListener("beforeprint", () => {
  if (!views.some((view) => view.id in DRAWN && view.classList.contains("current"))) {
    for (const view of views) view.classList.toggle("current", !(view.id in DRAWN));
  }
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  document.querySelectorAll(".current canvas").forEach(paint);
  const restore = () => {
    for (const details of closed) details.open = false;
    route();
  };
  addEventListener("afterprint", restore, { once: true });
});

route();
