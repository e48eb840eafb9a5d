// Builds elements. Text always goes in as text, never as markup.

/** @typedef {Record<string, string | number | undefined>} Attributes */
/** @typedef {Node | string | undefined | false} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 * @param {string} text
 * @returns {SVGElement}
 */
export function caption(x, y, anchor, text) {
  return svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "central" }, [text]);
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function remark(text) {
  return html("p", { class: "muted" }, [text]);
}

/** The width of a character of chart text, at most, in pixels. */
const LETTER = 7;

/**
 * @param {string[]} texts
 * @returns {number} in pixels
 */
export function widest(texts) {
  return LETTER * texts.reduce((most, text) => Math.max(most, text.length), 0);
}

/**
 * The middle goes, since long labels often begin alike.
 * @param {string} text
 * @param {number} width in pixels
 * @returns {string}
 */
export function shortened(text, width) {
  const room = Math.max(2, Math.floor(width / LETTER));
  const start = Math.floor((room - 1) / 3);
  return text.length > room ? `${text.slice(0, start)}…${text.slice(start + 1 - room)}` : text;
}
