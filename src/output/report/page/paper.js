// Printing: the whole page, or one table alone.

import { html } from "./dom.js";

/**
 * @param {Element} table
 * @returns {HTMLElement} a button that prints it, and nothing else of the page
 */
export function printButton(table) {
  const button = html("button", { type: "button", class: "plain print" }, ["Print"]);
  button.addEventListener("click", () => {
    table.classList.add("printed");
    addEventListener("afterprint", () => table.classList.remove("printed"), { once: true });
    print();
  });
  return button;
}

// What is folded on a screen belongs on paper, but for the scenario's own text and the controls.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details.verdicts:not([open])")];
  for (const details of folded) details.setAttribute("open", "");
  addEventListener("afterprint", () => folded.forEach((details) => details.removeAttribute("open")), { once: true });
});
