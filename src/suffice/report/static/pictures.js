// Paints canvases as they come into view. `data-image` names the photo; `data-kept`, if there, the concepts to keep.

const sources = new Map();
const unpainted = new WeakSet();
let lastFill = {};

/** An image's photo and mask, which the browser decodes in the background. */
function sourceOf(image) {
  if (!sources.has(image)) {
    const [photo, mask] = [image.photo, image.mask].map((data) => element("img", { src: `data:image/webp;base64,${data}` }));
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

function paint(canvas) {
  if (!unpainted.delete(canvas)) return;
  const image = imageNamed.get(canvas.dataset.image);
  const source = sourceOf(image);
  let picture = pixelsOf(source.photo);
  if (canvas.dataset.kept) {
    // The fill is the costly step, and an image's sets are painted one after another.
    if (lastFill.image !== image) lastFill = { image, planes: fillOf(picture, report.settings) };
    const kept = JSON.parse(canvas.dataset.kept).map((name) => image.concepts.indexOf(name));
    picture = blend(picture, channelOf(pixelsOf(source.mask), 0), lastFill.planes, kept, report.settings);
  }
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  canvas.dataset.painted = "";
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      sourceOf(imageNamed.get(target.dataset.image)).ready.then(() => setTimeout(paint, 0, target));
    }
  },
  { rootMargin: "400px" },
);

/** Decoding starts at once, because printing cannot wait for it. */
function watch(canvas) {
  sourceOf(imageNamed.get(canvas.dataset.image));
  unpainted.add(canvas);
  watcher.observe(canvas);
  return canvas;
}

function pictureOf(image, description, kept) {
  const canvas = element("canvas", { role: "img", ariaLabel: description });
  canvas.dataset.image = image.name;
  if (kept) canvas.dataset.kept = JSON.stringify(kept);
  return watch(canvas);
}

document.querySelectorAll("canvas[data-image]").forEach(watch);
