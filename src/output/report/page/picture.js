// Saves a chart as SVG or PNG, with its title, its parameters and its legends.

import { caption, html, LINE, svg, wrapped } from "./dom.js";

/**
 * @typedef {object} Subject What a picture shows.
 * @property {string} title
 * @property {string[]} parameters All that are fixed or chosen, as `players = 4`.
 * @property {string[]} names That of its table's file, then what tells it from the table's other pictures.
 */

const MARGIN = 12;
/** What the style sheet may say about a shape. A file has to say it itself. */
const STYLES = ["fill", "stroke", "stroke-width", "opacity", "font-size", "font-family"];
/** Pixels of a PNG for each of the page, as far as browsers allow a canvas. */
const SHARPNESS = 2;
const LONGEST_CANVAS = 16_000;
/** In letters, which may take two bytes each. File systems take 255 bytes. */
const LONGEST_NAME = 120;

/**
 * @param {Element} drawing
 * @returns {Element}
 */
function withOwnStyles(drawing) {
  const copy = /** @type {Element} */ (drawing.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  [drawing, ...drawing.querySelectorAll("*")].forEach((original, at) => {
    const style = getComputedStyle(original);
    for (const name of STYLES) copies[at].setAttribute(name, style.getPropertyValue(name));
  });
  return copy;
}

/**
 * Word by word, as a line may wrap.
 * @param {Text} node
 * @returns {SVGElement[]} at their places in the window
 */
function wordsOf(node) {
  const { color, fontSize, fontFamily } = getComputedStyle(/** @type {Element} */ (node.parentElement));
  return [...node.data.matchAll(/\S+/g)].map((word) => {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const { x, y, height } = range.getClientRects()[0] ?? range.getBoundingClientRect();
    const look = { fill: color, "font-size": fontSize, "font-family": fontFamily, "dominant-baseline": "central" };
    return svg("text", { x, y: y + height / 2, ...look }, [word[0]]);
  });
}

/**
 * @param {Node} node
 * @returns {Element[]} what it shows, at its place in the window
 */
function shapesOf(node) {
  if (node instanceof Text) return wordsOf(node);
  if (!(node instanceof Element) || node.matches(".tools")) return [];
  const { x, y, width, height } = node.getBoundingClientRect();
  if (node instanceof SVGElement) return [svg("g", { transform: `translate(${x} ${y})` }, [withOwnStyles(node)])];
  if (!node.matches(".key, .ramp > *, .option")) return [...node.childNodes].flatMap(shapesOf);
  const fill = getComputedStyle(node).backgroundColor;
  const diamond = `M${x + width / 2} ${y}l${width / 2} ${height / 2}l${-width / 2} ${height / 2}l${-width / 2} ${-height / 2}z`;
  const shape = node.matches(".published") ? svg("path", { fill, d: diamond }) : svg("rect", { fill, x, y, width, height });
  return [shape, ...[...node.childNodes].flatMap(shapesOf)];
}

/**
 * @param {Element} figure
 * @param {Subject} subject
 * @returns {{ text: string, width: number, height: number }}
 */
function asSvg(figure, { title, parameters }) {
  // A table is drawn whole, however far it has been scrolled.
  for (const frame of figure.querySelectorAll(".scroll")) frame.scrollTo(0, 0);
  const box = figure.getBoundingClientRect();
  const inner = Math.ceil(Math.max(box.width, figure.querySelector("table")?.offsetWidth ?? 0));
  const lines = [title, parameters.join(", ")].flatMap((text) => (text ? wrapped(text, inner) : []));
  const top = 2 * MARGIN + LINE * lines.length;
  const [width, height] = [inner + 2 * MARGIN, Math.ceil(box.height) + top + MARGIN];

  const style = getComputedStyle(figure);
  const look = { fill: style.color, "font-size": 12, "font-family": style.fontFamily };
  const whole = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, [
    svg("title", {}, [title]),
    svg("rect", { width, height, fill: style.getPropertyValue("--box") }),
    svg("g", look, lines.map((line, at) => caption(MARGIN, MARGIN + LINE * (at + 0.5), "start", line))),
    svg("g", { transform: `translate(${MARGIN - box.x} ${top - box.y})` }, shapesOf(figure)),
  ]);
  return { text: new XMLSerializer().serializeToString(whole), width, height };
}

/**
 * @param {Subject} subject
 * @returns {string} without an ending. If it must be cut, a checksum of the whole still tells it from the next.
 */
function fileName({ names, parameters }) {
  const whole = [...names, ...parameters.map((text) => text.replace(" = ", "="))].join("-");
  const plain = [...whole.replace(/[^\p{L}\p{N}=+.-]+/gu, "_")];
  if (plain.length <= LONGEST_NAME) return plain.join("");
  const checksum = [...whole].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 2 ** 31, 0);
  return `${plain.slice(0, LONGEST_NAME - 7).join("")}-${checksum.toString(36)}`;
}

/**
 * @param {Element} figure
 * @param {Subject} subject
 * @param {string} format
 * @returns {Promise<string>} a `data:` address
 */
async function pictureOf(figure, subject, format) {
  const { text, width, height } = asSvg(figure, subject);
  const vectors = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (format === "svg") return vectors;
  const image = html("img", { src: vectors });
  await image.decode();
  const scale = Math.min(SHARPNESS, LONGEST_CANVAS / height);
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/**
 * @param {Subject} subject
 * @returns {HTMLElement[]} buttons that save the figure which they stand in
 */
export function saveButtons(subject) {
  return ["svg", "png"].map((format) => {
    const button = html("button", { type: "button", class: "plain", "aria-label": `Save the chart as ${format.toUpperCase()}` }, [format.toUpperCase()]);
    button.addEventListener("click", async () => {
      const href = await pictureOf(/** @type {Element} */ (button.closest("figure")), subject, format);
      html("a", { href, download: `${fileName(subject)}.${format}` }).click();
    });
    return button;
  });
}
