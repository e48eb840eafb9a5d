// A table as `data.rs` writes it, and ways to cut it.

/**
 * @typedef {object} Dimension A key column.
 * @property {string} name
 * @property {"swept" | "by" | "name"} role
 * @property {boolean} isNumeric
 * @property {string[]} values
 */

/**
 * @typedef {object} Row
 * @property {number[]} keys A place among the values of each dimension.
 * @property {number} [value] Missing if it is undefined or not a number.
 * @property {[number, number]} [interval]
 * @property {"probability" | "percentage" | "count"} [quantity] Missing for any other number.
 * @property {boolean} [hasUnknownError] Sampled, but with no interval.
 * @property {string} brief
 * @property {string[]} figures
 * @property {string[]} [best] In a strategy table, the best options of its group. A row for one option has that one, or none.
 * @property {{ value?: number, text: string, verdict: string, agrees: boolean }} [published] A bound has no value.
 */

/** @typedef {Row & { value: number }} Point A row that can be drawn. */

/**
 * @typedef {object} Table
 * @property {{ title: string, file: string, parameters: string[] }} heading What tells a picture of it from any other.
 * @property {"highest" | "lowest" | null} bestOption If its rows are the options of a choice, where the best one is.
 * @property {Dimension[]} dimensions
 * @property {number | null} pivot
 * @property {boolean} isFrequency
 * @property {string[]} figures
 * @property {Row[]} rows
 */

/**
 * @param {Row} row
 * @returns {row is Point}
 */
export function isPoint(row) {
  return row.value !== undefined;
}

/**
 * @param {Row} row
 * @returns {boolean} whether it has a published figure that is not verified
 */
export function isDisputed(row) {
  return row.published?.agrees === false;
}

/**
 * @param {Row[]} rows
 * @param {number} dimension
 * @returns {number[]} the keys that occur, in their order
 */
export function keysOf(rows, dimension) {
  return [...new Set(rows.map((row) => row.keys[dimension]))].sort((a, b) => a - b);
}

/**
 * @param {Table} table
 * @param {Row[]} rows
 * @returns {number[]} the dimensions in which the rows differ
 */
export function varying(table, rows) {
  return [...table.dimensions.keys()].filter((at) => rows.some((row) => row.keys[at] !== rows[0].keys[at]));
}

/**
 * @template {Row} R
 * @param {R[]} rows
 * @param {number[]} dimensions
 * @returns {R[][]} the rows that agree in those dimensions, in the order of their keys
 */
export function groupsOf(rows, dimensions) {
  /** @type {Map<string, R[]>} */
  const groups = new Map();
  for (const row of rows) {
    const key = dimensions.map((at) => row.keys[at]).join();
    const group = groups.get(key) ?? [];
    group.push(row);
    groups.set(key, group);
  }
  const order = (/** @type {R[]} */ [a], /** @type {R[]} */ [b]) =>
    dimensions.map((at) => a.keys[at] - b.keys[at]).find((difference) => difference !== 0) ?? 0;
  return [...groups.values()].sort(order);
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {number} dimension
 * @returns {string}
 */
export function keyText(table, row, dimension) {
  return table.dimensions[dimension].values[row.keys[dimension]];
}

/**
 * A bare number or truth value says nothing, so it gets its column's name.
 * @param {Table} table
 * @param {Row} row
 * @param {number[]} dimensions
 * @returns {string}
 */
export function labelOf(table, row, dimensions) {
  const part = (/** @type {number} */ at) => {
    const [{ name, isNumeric }, text] = [table.dimensions[at], keyText(table, row, at)];
    return isNumeric || text === "true" || text === "false" ? `${name} = ${text}` : text;
  };
  return dimensions.map(part).join(", ");
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {number[]} dimensions
 * @returns {string} the row in one line, for a tooltip
 */
export function describe(table, row, dimensions) {
  const published = row.published ? `; published ${row.published.text}, ${row.published.verdict}` : "";
  return `${labelOf(table, row, dimensions)}: ${row.brief}${published}`;
}
