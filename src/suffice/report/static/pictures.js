// Paints canvases as they come into view. Their attributes hold JSON: `data-image` is the photo's name, `data-kept`
// the concepts to keep, if not all, and `data-marked` those to pick out by hatching the rest.

const STRIPES = 13;
const STRIPE_DEPTH = 18;
const sources = new Map();
let lastFill = {};

const imageOf = (canvas) => imageNamed.get(JSON.parse(canvas.dataset.image));

/** An image's photo and mask, which the browser decodes in the background. */
function sourceOf(image) {
  if (!sources.has(image)) {
    const [photo, mask] = [image.photo, image.mask].map((data) =>
      element("img", { src: `data:image/webp;base64,${data}` }),
    );
    const loaded = [photo, mask].map((part) => new Promise((resolve) => (part.onload = resolve)));
    sources.set(image, { photo, mask, ready: Promise.all(loaded) });
  }
  return sources.get(image);
}

function pixelsOf(picture) {
  const { naturalWidth: width, naturalHeight: height } = picture;
  const context = element("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/** Stripes the picture where `clear` is 0: on a plain surface, blur alone is hard to notice. */
function hatch({ data, width, height }, clear) {
  const turn = (2 * Math.PI * STRIPES) / Math.max(width, height);
  for (let i = 0; i < clear.length; i++) {
    if (clear[i]) continue;
    const shift = STRIPE_DEPTH * (Math.sin(turn * ((i % width) + Math.floor(i / width))) - 0.8);
    for (const channel of [0, 1, 2]) data[4 * i + channel] += shift;
  }
}

function paint(canvas) {
  if (!canvas.ariaBusy) return;
  const image = imageOf(canvas);
  const source = sourceOf(image);
  const { kept, marked } = canvas.dataset;
  const covered = (names) => {
    const chosen = new Set(JSON.parse(names).map((name) => image.concepts.indexOf(name)));
    return channelOf(pixelsOf(source.mask), 0).map((index) => chosen.has(index));
  };
  let picture = pixelsOf(source.photo);
  if (kept) {
    // The fill is the costly step, and an image's sets are painted one after another.
    if (lastFill.image !== image) lastFill = { image, planes: fillOf(picture, report.settings) };
    picture = blend(picture, covered(kept), lastFill.planes, report.settings);
  }
  if (marked) hatch(picture, covered(marked));
  Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d").putImageData(picture, 0, 0);
  canvas.ariaBusy = null;
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      sourceOf(imageOf(target)).ready.then(() => setTimeout(paint, 0, target));
    }
  },
  { rootMargin: "400px" },
);

/** Decoding starts at once, because printing cannot wait for it. */
function watch(canvas) {
  sourceOf(imageOf(canvas));
  canvas.ariaBusy = "true";
  watcher.observe(canvas);
  return canvas;
}

function pictureOf(image, description, parts = {}) {
  const canvas = element("canvas", { role: "img", ariaLabel: description });
  for (const [name, value] of Object.entries({ image: image.name, ...parts }))
    canvas.dataset[name] = JSON.stringify(value);
  return watch(canvas);
}

document.querySelectorAll("canvas[data-image]").forEach(watch);
