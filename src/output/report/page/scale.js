// Axes: from values to places, with round ticks.

/** @typedef {{ part: (value: number) => number, ticks: number[] }} Scale `part` is 0 at the low end and 1 at the high. */

/**
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/**
 * @param {import("./model.js").Point[]} points
 * @returns {number[]} all that an axis has to hold
 */
export function reach(points) {
  return points.flatMap((point) => [point.value, ...(point.interval ?? []), point.published?.value ?? point.value]);
}

/**
 * @param {number[]} values
 * @param {number} mostTicks
 * @returns {Scale}
 */
export function linearScale(values, mostTicks) {
  const [least, most] = extent(values);
  // Values that a float can hardly tell apart get an axis around them.
  const padding = most - least > Math.abs(most) * 1e-9 ? 0 : Math.abs(most) / 2 || 1;
  const [low, high] = [least === 0 ? 0 : least - padding, most + padding];
  const power = 10 ** Math.floor(Math.log10((high - low) / mostTicks));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (power * factor) <= mostTicks) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return {
    part: (value) => (value - low) / (high - low),
    ticks: Array.from({ length: count }, (_, at) => (first + at) * step),
  };
}

/**
 * What is not above zero stands at the low end.
 * @param {number[]} values
 * @param {number} mostTicks
 * @returns {Scale}
 */
export function logScale(values, mostTicks) {
  const [least, most] = extent(values.filter((value) => value > 0).map(Math.log10));
  const [low, high] = [Math.ceil(least - 1.1), Math.ceil(most)];
  const step = Math.ceil((high - low) / mostTicks);
  return {
    part: (value) => (value > 0 ? (Math.log10(value) - low) / (high - low) : 0),
    ticks: Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => 10 ** (high - at * step)),
  };
}

/**
 * @param {number} value
 * @returns {string}
 */
export function tickText(value) {
  const isPlain = value === 0 || (Math.abs(value) >= 0.99e-4 && Math.abs(value) < 1e6);
  const short = Number(value.toPrecision(12));
  return isPlain ? String(short) : short.toExponential().replace("+", "");
}
