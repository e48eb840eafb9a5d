// What sets a strategy table apart: a colour for each option.

/** Steps of this angle, in degrees, never come back to a hue, and keep neighbours far apart. */
const GOLDEN_ANGLE = 137.5;
const GREEN = 130;

/**
 * @param {import("./model.js").Table} table
 * @returns {boolean} whether it has the best option in each cell of a grid
 */
export function isStrategyChart(table) {
  return table.pivot !== null && table.rows.some((row) => row.best);
}

/**
 * An option has one colour all through its table, whatever rows are shown.
 * @param {import("./model.js").Table} table
 * @returns {(options: string[]) => string} the style of a cell whose best options are these: a stripe for each
 */
export function optionStyles(table) {
  const all = [...new Set(table.rows.flatMap((row) => row.best ?? []))].sort();
  const colours = new Map(all.map((option, at) => [option, `hsl(${(GREEN + GOLDEN_ANGLE * at) % 360} 70% 80%)`]));
  return (options) => {
    const own = options.map((option) => colours.get(option));
    const stripes = own.map((colour, at) => `${colour} ${(100 * at) / own.length}% ${(100 * (at + 1)) / own.length}%`);
    return `background: ${own.length > 1 ? `linear-gradient(110deg, ${stripes})` : ""} ${own[0]}`;
  };
}
