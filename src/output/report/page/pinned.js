// Fits a table to a narrow screen: its keys stay in view while the figures scroll, and the main figure comes first.

/** The first of these headers that a table has is that of its main figure. */
const MAIN_HEADERS = ["equity", "call", "value", "probability", "vists"];
/** In pixels. A key that is narrower cannot be read. */
const NARROWEST_KEY = 48;

/**
 * @param {number[]} widths
 * @param {number} room
 * @returns {number} the most that each may keep, if together they are to fit
 */
function fairShare(widths, room) {
  const rising = [...widths].sort((a, b) => a - b);
  let left = room;
  for (const [at, width] of rising.entries()) {
    const share = left / (rising.length - at);
    if (width > share) return Math.max(NARROWEST_KEY, share);
    left -= width;
  }
  return Infinity;
}

/**
 * @param {HTMLTableElement} table
 * @param {number} keys
 * @param {number} room the width of its frame
 */
function layOut(table, keys, room) {
  const rows = [...table.rows];
  const header = rows[0].cells;
  const widthsTo = (/** @type {number} */ end) => [...header].slice(0, end).map((cell) => cell.getBoundingClientRect().width);
  const sum = (/** @type {number[]} */ widths) => widths.reduce((a, b) => a + b, 0);
  const narrow = (/** @type {boolean[]} */ columns) =>
    rows.forEach((row) => columns.forEach((isNarrow, at) => row.cells[at].classList.toggle("narrowed", isNarrow)));

  narrow(Array(keys).fill(false));
  const headers = [...header].map((cell) => cell.textContent);
  const main = MAIN_HEADERS.map((name) => headers.indexOf(name, keys)).find((at) => at >= 0) ?? keys;
  if (main > keys && sum(widthsTo(main + 1)) > room) rows.forEach((row) => row.insertBefore(row.cells[main], row.cells[keys]));

  const widths = widthsTo(keys + 1);
  const share = fairShare(widths.slice(0, keys), room - (widths[keys] ?? 0));
  table.style.setProperty("--narrowed", `${Math.floor(share)}px`);
  narrow(widths.slice(0, keys).map((width) => width > share + 1));
  // A key of numbers does not wrap, so the others may have to give more.
  const excess = sum(widthsTo(keys + 1)) - room;
  if (excess > 0) table.style.setProperty("--narrowed", `${Math.max(NARROWEST_KEY, Math.floor(share - excess))}px`);
  for (let at = 0; at < keys; at++) table.style.setProperty(`--left-${at}`, `${sum(widthsTo(at))}px`);
}

/**
 * @param {Element} frame scrolls, and holds one table
 * @param {number} keys how many of its first columns are keys
 */
export function pinKeys(frame, keys) {
  const table = /** @type {HTMLTableElement} */ (frame.querySelector("table"));
  for (const row of table.rows) {
    for (const [at, cell] of [...row.cells].slice(0, keys).entries()) {
      cell.classList.add("pinned");
      cell.style.left = `var(--left-${at})`;
    }
  }
  let room = 0;
  const fit = () => {
    if (frame.clientWidth === room || frame.clientWidth === 0) return;
    room = frame.clientWidth;
    layOut(table, keys, room);
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
}
