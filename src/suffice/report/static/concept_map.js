// The photo with its concepts outlined and named. Colour is only an aid: names stand on the regions and in the legend.

const OKABE_ITO = ["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7"];
const MAP_SIDE = 672;

/** Each concept's area and the pixel deepest inside it, where its name goes; largest first. */
function regionsOf(image, mask, width) {
  const same = (i, j) => mask[i] === mask[j] && Math.abs((i % width) - (j % width)) <= 1;
  const depth = new Float32Array(mask.length);
  const beside = (i, step) => (same(i, i + step) ? depth[i + step] : 0) + 1;
  const regions = image.concepts.map((name, index) => ({ name, index, area: 0, depth: 0 }));
  for (let i = 0; i < mask.length; i++) depth[i] = Math.min(beside(i, -1), beside(i, -width));
  for (let i = mask.length - 1; i >= 0; i--) {
    depth[i] = Math.min(depth[i], beside(i, 1), beside(i, width));
    const region = regions[mask[i]];
    if (!region) continue; // Browsers that resist fingerprinting add noise to what a canvas gives back.
    region.area += 1 / mask.length;
    if (depth[i] > region.depth) Object.assign(region, { depth: depth[i], x: i % width, y: Math.floor(i / width) });
  }
  regions.sort((a, b) => b.area - a.area);
  return regions.map((region, rank) => ({ ...region, colour: OKABE_ITO[rank % OKABE_ITO.length] }));
}

/** The lines between pixels of different concepts, on a canvas `scale` times the size of the mask. */
function edgesOf(mask, width, scale) {
  const path = new Path2D();
  for (let i = 0; i < mask.length; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    if (x > 0 && mask[i] !== mask[i - 1]) path.rect(x * scale - 1, y * scale - 1, 2, scale + 2);
    if (y > 0 && mask[i] !== mask[i - width]) path.rect(x * scale - 1, y * scale - 1, scale + 2, 2);
  }
  return path;
}

/** Tints and outlines the regions; with `chosen`, dims all the others. */
function drawRegions(context, mask, width, scale, regions, chosen) {
  const colours = new Map(regions.map(({ index, colour }) => [index, chosen ? "#000000b0" : `${colour}55`]));
  colours.set(chosen?.index, "transparent");
  for (let start = 0, end = 1; end <= mask.length; end++) {
    if (end % width && mask[end] === mask[start]) continue;
    context.fillStyle = colours.get(mask[start]);
    context.fillRect((start % width) * scale, Math.floor(start / width) * scale, (end - start) * scale, scale);
    start = end;
  }
  Object.assign(context, { fillStyle: "#fff" }).fill(edgesOf(mask, width, scale));
}

/** Writes the names that fit without covering an earlier one. */
function drawNames(context, scale, regions) {
  const { width, height } = context.canvas;
  const size = Math.round(width / 26);
  const taken = [];
  Object.assign(context, { font: `${size}px system-ui, sans-serif`, textBaseline: "middle" });
  for (const region of regions.filter(({ area }) => area)) {
    const [w, h] = [Math.min(width, context.measureText(region.name).width + size / 2), 1.35 * size];
    const x = Math.max(0, Math.min(width - w, (region.x + 0.5) * scale - w / 2));
    const y = Math.max(0, Math.min(height - h, (region.y + 0.5) * scale - h / 2));
    if (taken.some((box) => x < box.x + box.w && box.x < x + w && Math.abs(box.y - y) < h)) continue;
    taken.push({ x, y, w });
    context.fillStyle = "#1b2430d0";
    context.fillRect(x, y, w, h);
    context.fillStyle = "#fff";
    context.fillText(region.name, x + size / 4, y + h / 2, w - size / 2);
  }
}

/** Fills the canvas, and the legend with a button that singles out each concept. */
async function showConcepts(image, canvas, legend) {
  const source = sourceOf(image);
  await source.ready;
  const pixels = pixelsOf(source.mask);
  const mask = channelOf(pixels, 0);
  const regions = regionsOf(image, mask, pixels.width);
  const scale = Math.ceil(MAP_SIDE / Math.max(pixels.width, pixels.height));
  Object.assign(canvas, { width: pixels.width * scale, height: pixels.height * scale });
  const context = canvas.getContext("2d");

  function draw(chosen) {
    context.drawImage(source.photo, 0, 0, canvas.width, canvas.height);
    drawRegions(context, mask, pixels.width, scale, regions, chosen);
    drawNames(context, scale, chosen ? [chosen] : regions);
  }

  draw();
  for (const region of regions) {
    const [show, reset] = [() => draw(region), () => draw()];
    const share = region.area < 0.01 ? "<1%" : `${Math.round(100 * region.area)}%`;
    const events = { onmouseenter: show, onfocus: show, onclick: show, onmouseleave: reset, onblur: reset };
    const swatch = element("i", { style: `background: ${region.colour}` });
    legend.append(element("button", events, swatch, `${region.name} `, element("small", {}, share)));
  }
}
