// Controls whose values live in the address.

import { address } from "../src/output/report/page/address.js";
import { html } from "../src/output/report/page/dom.js";
import { wellFormed } from "./edits.js";

/**
 * @typedef {object} Field
 * @property {string} key Its name in the address.
 * @property {string} label
 * @property {string} [usual] Its value where the address has none.
 * @property {string} [hint] Shown while it is empty.
 * @property {[string, string][]} [options] Values and their labels, for a list to choose from.
 * @property {number} [lines] For a box of text.
 * @property {boolean} [takesTables] Whether a table from a web page may be pasted into that box.
 * @property {boolean} [isSwitch] For a checkbox, whose value is `true` or empty.
 */

/**
 * @param {Field} field
 * @returns {string}
 */
export function valueOf({ key, usual = "" }) {
  return address.get(key) ?? usual;
}

/**
 * @param {Field[]} fields whose keys are a word, a dot and the engine's name for the field
 * @returns {Record<string, string>} the values of those that are not empty, by that name
 */
export function filledIn(fields) {
  const pairs = fields.map((field) => [field.key.split(".")[1], valueOf(field).trim()]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== ""));
}

/**
 * @param {string[]} values
 * @returns {[string, string][]}
 */
export function named(values) {
  return values.map((value) => [value, value.replaceAll("_", " ")]);
}

/**
 * @param {Field} field
 * @param {string} value
 */
function setValue({ key, usual = "" }, value) {
  address.change({ [key]: value === usual ? undefined : value });
}

/**
 * @param {Field} field
 * @returns {HTMLInputElement}
 */
export function checkbox(field) {
  const box = html("input", { type: "checkbox", name: field.key, "aria-label": field.label });
  const show = () => (box.checked = valueOf(field) !== "");
  box.addEventListener("change", () => setValue(field, box.checked ? "true" : ""));
  address.follow(box, show);
  show();
  return box;
}

/**
 * @param {Field} field
 * @returns {HTMLElement}
 */
export function control(field) {
  const { key, label, hint, options, lines } = field;
  if (field.isSwitch) return html("label", { class: "switch" }, [checkbox(field), label]);
  const typed = { name: key, placeholder: hint, spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const input = options
    ? html("select", { name: key }, options.map(([value, text]) => html("option", { value }, [text])))
    : lines
      ? html("textarea", { ...typed, rows: lines, class: field.takesTables ? "takes-tables" : undefined })
      : html("input", typed);
  const show = () => {
    const value = valueOf(field);
    // A link may hold a value that the list lacks, and it is in force all the same.
    if (input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value)) {
      input.append(html("option", { value }, [value]));
    }
    if (wellFormed(input.value) !== value) input.value = value;
  };
  input.addEventListener("input", () => setValue(field, input.value));
  address.follow(input, show);
  show();
  return html("label", { class: lines ? "whole" : undefined }, [html("span", {}, [label]), input]);
}

/**
 * @param {string} key that of a field
 * @param {HTMLElement} message an alert if the field is at fault, and otherwise a remark on it
 * @returns {(() => void) | undefined} takes the message away; nothing if the page has no such field
 */
export function sayBeside(key, message) {
  const input = document.getElementsByName(key)[0];
  if (!input) return undefined;
  message.id = `about ${key}`.replace(/\s/g, "-");
  message.classList.add("beside");
  input.closest("label")?.after(message);
  input.closest("details")?.setAttribute("open", "");
  input.setAttribute("aria-describedby", message.id);
  input.setAttribute("aria-invalid", String(message.role === "alert"));
  return () => {
    message.remove();
    input.removeAttribute("aria-describedby");
    input.removeAttribute("aria-invalid");
  };
}

/**
 * Calls `update` unasked soon after `question` has come to give something else, and `outdate` at once.
 * @param {Node} owner
 * @param {() => unknown} question
 * @param {{ outdate: () => void, update: (isAsked: boolean) => void }} steps
 * @returns {() => void} asks for an update now, in place of one that is due
 */
export function followQuestion(owner, question, { outdate, update }) {
  const PAUSE = 350;
  let [last, timer] = [JSON.stringify(question()), 0];
  address.follow(owner, () => {
    const now = JSON.stringify(question());
    if (now === last) return;
    last = now;
    outdate();
    clearTimeout(timer);
    timer = setTimeout(() => update(false), PAUSE);
  });
  return () => {
    clearTimeout(timer);
    update(true);
  };
}
