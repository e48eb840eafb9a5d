// Replaces the plain content of each table and gallery with one that can be worked.

import { showGallery } from "./gallery.js";
import { printButton } from "./paper.js";
import { showTable } from "./table.js";

/**
 * @param {Element} scenario
 * @param {string} scope starts the names of its state in the address
 */
export function showParts(scenario, scope) {
  for (const part of scenario.querySelectorAll(".table, .gallery")) {
    const [content, data] = [part.querySelector(".content"), part.querySelector("script")?.textContent];
    const home = { scope, id: part.id || scenario.id, name: part.getAttribute("data-name") ?? "" };
    if (content && data) (part.matches(".table") ? showTable : showGallery)(content, JSON.parse(data), home);
    if (part.matches(".table")) part.querySelector("header")?.append(printButton(part));
  }
}
