// Selectors for swept parameters. A choice holds for the whole scenario.

import { html } from "./dom.js";

export class Choices {
  /** @type {Map<string, number>} */
  #chosen = new Map();
  /** @type {((name: string) => void)[]} */
  #listeners = [];

  /**
   * @param {string} name
   * @returns {number} a place among the parameter's values
   */
  of(name) {
    return this.#chosen.get(name) ?? 0;
  }

  /**
   * @param {string} name
   * @param {number} place
   */
  choose(name, place) {
    this.#chosen.set(name, place);
    for (const listener of this.#listeners) listener(name);
  }

  /** @param {(name: string) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {(place: number) => void} choose
 * @returns {{ label: HTMLElement, select: HTMLSelectElement }}
 */
export function selector(name, options, choose) {
  const select = html("select", { name }, options.map((option) => html("option", {}, [option])));
  select.addEventListener("change", () => choose(select.selectedIndex));
  return { label: html("label", {}, [html("span", {}, [name]), select]), select };
}
