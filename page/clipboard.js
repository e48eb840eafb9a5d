// Pasting a table from a web page. As plain text it loses its merged cells, its empty ones and its raised digits.

import { askOnce } from "./engine.js";

/**
 * Makes each box that takes tables read the HTML on the clipboard, as the program reads a saved page.
 * @param {WebAssembly.Module} module
 */
export function keepPastedCells(module) {
  addEventListener("paste", async (event) => {
    const box = event.target;
    const html = event.clipboardData?.getData("text/html") ?? "";
    if (!(box instanceof HTMLTextAreaElement) || !box.matches(".takes-tables") || !/<table/i.test(html)) return;
    event.preventDefault();
    const plain = event.clipboardData?.getData("text/plain") ?? "";
    const { value } = await askOnce(module, { kind: "tables", html });
    // No other way of putting text into a box can be undone.
    box.focus();
    document.execCommand("insertText", false, value?.join("\n") || plain);
  });
}
