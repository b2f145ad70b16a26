// Hides concepts as the audit did: picture = fill + alpha * (photo - fill). Planes are Float32Arrays, row by row.

/** Blurs each row with reflected borders and writes it as a column, so that two calls blur the plane. */
function blurAndTranspose(plane, width, height, sigma) {
  const radius = Math.round(4 * sigma);
  const weights = Float32Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-0.5 * ((i - radius) / sigma) ** 2));
  const total = weights.reduce((sum, weight) => sum + weight);
  const period = 2 * width;
  const mirrored = Int32Array.from({ length: width + 2 * radius }, (_, i) => {
    const place = (((i - radius) % period) + period) % period;
    return place < width ? place : period - 1 - place;
  });
  const row = new Float32Array(mirrored.length);
  const out = new Float32Array(plane.length);
  for (let y = 0; y < height; y++) {
    for (let i = 0; i < row.length; i++) row[i] = plane[y * width + mirrored[i]];
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let i = 0; i < weights.length; i++) sum += weights[i] * row[x + i];
      out[x * height + y] = sum / total;
    }
  }
  return out;
}

/** A Gaussian whose sigma is a fraction of the short side. */
function gaussian(plane, { width, height }, fraction) {
  const sigma = fraction * Math.min(width, height);
  return sigma ? blurAndTranspose(blurAndTranspose(plane, width, height, sigma), height, width, sigma) : plane;
}

function channelOf({ data }, channel) {
  const plane = new Float32Array(data.length / 4);
  for (let i = 0; i < plane.length; i++) plane[i] = data[4 * i + channel];
  return plane;
}

/** The three planes that replace hidden concepts. */
function fillOf(photo, settings) {
  return [0, 1, 2].map((channel) => {
    const plane = channelOf(photo, channel);
    if (settings.fill === "blur") return gaussian(plane, photo, settings.blur);
    return plane.fill(settings.fill === "mean" ? plane.reduce((sum, value) => sum + value) / plane.length : 0);
  });
}

/** The photo (ImageData) where the plane `kept` is 1, and the fill where it is 0. */
function blend(photo, kept, fill, settings) {
  const alpha = gaussian(kept, photo, settings.feather);
  const picture = new ImageData(photo.data.slice(), photo.width);
  fill.forEach((plane, channel) => {
    for (let i = 0; i < plane.length; i++) {
      picture.data[4 * i + channel] = plane[i] + alpha[i] * (photo.data[4 * i + channel] - plane[i]);
    }
  });
  return picture;
}
