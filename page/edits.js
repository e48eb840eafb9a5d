// Texts as they are being edited.

/** In letters. A shorter text is typed again sooner than it is looked for. */
const WORTH_KEEPING = 12;

/**
 * @param {string} before
 * @param {string} after
 * @returns {boolean} whether most of the text has gone at one stroke, as when all is selected and another is pasted
 */
export function isReplaced(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const gone = before.length - start - end;
  return gone >= WORTH_KEEPING && gone > before.length / 2;
}

/**
 * A keyboard may send an emoji in two halves, and a cut link may end in one. The address and the engine take no half.
 * @param {string} text
 * @returns {string}
 */
export function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
