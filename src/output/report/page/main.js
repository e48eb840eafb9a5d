// Replaces the plain content of each table and gallery with one that can be worked.

import { Choices } from "./choices.js";
import { showGallery } from "./gallery.js";
import { showTable } from "./table.js";

for (const scenario of document.querySelectorAll(".scenario")) {
  const choices = new Choices();
  for (const part of scenario.querySelectorAll(".table, .gallery")) {
    const [content, data] = [part.querySelector(".content"), part.querySelector("script")?.textContent];
    if (content && data) (part.matches(".table") ? showTable : showGallery)(content, JSON.parse(data), choices);
  }
}
