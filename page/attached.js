// State that hangs on a name in a text, as a pasted file does on its name in a scenario.

import { address } from "../src/output/report/page/address.js";

export class Attached {
  #prefixes;
  /** @type {string[]} */
  #names = [];
  /**
   * What hung on names that have gone. It is out of the address, so that no link has more than the screen shows.
   * @type {Map<string, string>}
   */
  #aside = new Map();

  /**
   * @param {Node} owner
   * @param {string[]} prefixes A name in the state is one of these, and then the name that it hangs on.
   */
  constructor(owner, prefixes) {
    this.#prefixes = prefixes;
    address.follow(owner, (isStep) => isStep && this.#aside.clear());
  }

  /**
   * Sets aside what hangs on no name, and brings back what hangs on one again. If one name has changed, it follows.
   * @param {string[]} names those that the text has now
   * @param {boolean} isEdit whether this is the same text as before, and no other in its place
   * @returns {{ change: Record<string, string | undefined>, newNameOf: (name: string) => string }} a change of the address
   */
  follow(names, isEdit) {
    const [before, now] = [new Set(this.#names), new Set(names)];
    const [gone, added] = [this.#names.filter((name) => !now.has(name)), names.filter((name) => !before.has(name))];
    const isRenaming = isEdit && gone.length === 1 && added.length === 1;
    const newNameOf = (/** @type {string} */ name) => (isRenaming && name === gone[0] ? added[0] : name);
    this.#names = names;

    /** @type {Record<string, string | undefined>} */
    const change = {};
    for (const prefix of this.#prefixes) {
      for (const [name, value] of address.under(prefix).filter(([own]) => !now.has(own))) {
        change[prefix + name] = undefined;
        this.#aside.set(prefix + newNameOf(name), value);
      }
      for (const key of names.map((name) => prefix + name).filter((own) => this.#aside.has(own))) {
        change[key] = address.get(key) ?? this.#aside.get(key);
        this.#aside.delete(key);
      }
    }
    return { change, newNameOf };
  }
}
