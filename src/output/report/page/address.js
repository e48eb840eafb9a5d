// The state of the page, which lives in its address as `#target?name=value&…`, so that a reload or a link shows the same.

/** @typedef {{ owner: Node, listener: (isStep: boolean) => void }} Follower A step is a change that Back undoes, or Back itself. */
/** @typedef {{ target: string, state: URLSearchParams }} Address */

/** Milliseconds between two writes. Browsers drop changes of the address that come faster for some seconds. */
const WRITE_INTERVAL = 400;
/** Under this name the window keeps what its address has yet to catch up with. */
const UNWRITTEN = "dealodds unwritten";

/** @type {Follower[]} */
let followers = [];
/** @type {(name: string, state: URLSearchParams) => boolean} */
let isShown = () => true;
let { target, state } = readAddress();
/** The address that the state was read from, or last written to. */
let known = location.href;
let pause = 0;

/**
 * @param {(storage: Storage) => string | null | void} use
 * @returns {string | null | void} nothing if the browser refuses, as it may in a frame or when it is full
 */
function inSession(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** @returns {Address} */
function readAddress() {
  const unwritten = JSON.parse(inSession((storage) => storage.getItem(UNWRITTEN)) ?? "null");
  const hash = unwritten?.behind === location.href ? unwritten.hash : location.hash;
  const [own, ...query] = hash.slice(1).split("?");
  return { target: own, state: new URLSearchParams(query.join("?")) };
}

/** @param {boolean} isStep */
function tellFollowers(isStep) {
  followers = followers.filter(({ owner }) => owner.isConnected);
  for (const { listener } of followers) listener(isStep);
}

/** @returns {string} */
function wantedHash() {
  const query = new URLSearchParams([...state].filter(([name]) => isShown(name, state))).toString();
  return query ? `#${target}?${query}` : `#${target}`;
}

/** @returns {boolean} */
function isBehind() {
  return new URL(wantedHash(), location.href).href !== location.href;
}

/** Lets a reload find the state, even if the address does not have it yet. */
function noteUnwritten() {
  inSession((storage) => {
    storage.removeItem(UNWRITTEN);
    if (isBehind()) storage.setItem(UNWRITTEN, JSON.stringify({ behind: location.href, hash: wantedHash() }));
  });
}

/** @param {"pushState" | "replaceState"} manner */
function writeAddress(manner) {
  try {
    history[manner](null, "", wantedHash());
  } catch {
    // A browser may refuse an address that is too long, or comes too often. It is tried again.
  }
  known = location.href;
}

/** Writes the address at once if it has been still for a while, and otherwise when that while is over. */
function writeSoon() {
  if (pause === 0) {
    writeAddress("replaceState");
    pause = setTimeout(() => {
      pause = 0;
      // If the visitor has just gone elsewhere, the state is about to follow.
      if (known === location.href && isBehind()) writeSoon();
    }, WRITE_INTERVAL);
  }
  noteUnwritten();
}

export const address = {
  /** @returns {string} the part of the page that it points at */
  target: () => target,

  /**
   * @param {string} name
   * @returns {string | undefined}
   */
  get: (name) => state.get(name) ?? undefined,

  /**
   * @param {string} prefix
   * @returns {[string, string][]} the rest of each name that starts so, and its value
   */
  under: (prefix) => [...state].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]),

  /**
   * @param {Record<string, string | undefined>} values `undefined` removes one
   * @param {{ target?: string, isStep?: boolean }} where With `isStep`, the browser's Back undoes it.
   */
  change(values, where = {}) {
    // Back should find the state as it was left.
    if (where.isStep && pause !== 0) writeAddress("replaceState");
    for (const [name, value] of Object.entries(values)) {
      if (value === undefined) state.delete(name);
      else state.set(name, value);
    }
    target = where.target ?? target;
    if (where.isStep) writeAddress("pushState");
    writeSoon();
    tellFollowers(where.isStep ?? false);
  },

  /**
   * Keeps some of the state out of the address, and so out of links. Back and Forward leave that part as it is.
   * @param {typeof isShown} test
   */
  showOnly(test) {
    isShown = test;
  },

  /**
   * @param {Node} owner Once it has left the page, the listener is dropped.
   * @param {Follower["listener"]} listener
   */
  follow(owner, listener) {
    followers.push({ owner, listener });
  },
};

/** Brings the target into view. A row's anchor is that of its table, then `/` and its number. */
export function revealTarget() {
  const table = document.getElementById(target.replace(/\/\d+$/, ""));
  const element = document.getElementById(target) ?? table?.querySelector(".linked") ?? table;
  for (const earlier of document.querySelectorAll(".claim.linked")) earlier.classList.remove("linked");
  if (!element) return;
  element.closest("details")?.setAttribute("open", "");
  if (element.matches(".claim")) element.classList.add("linked");
  const isPart = element.matches(".linked");
  element.scrollIntoView({ block: isPart ? "center" : "start", inline: "center" });
  if (!element.hasAttribute("tabindex")) element.setAttribute("tabindex", "-1");
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  const next = readAddress();
  for (const [name, value] of state) {
    if (!isShown(name, next.state) && !next.state.has(name)) next.state.set(name, value);
  }
  ({ target, state } = next);
  known = location.href;
  if (isBehind()) writeSoon();
  tellFollowers(true);
  revealTarget();
});

// A plain link within the page would drop the state.
addEventListener("click", (event) => {
  const href = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : undefined;
  if (!href?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  address.change({}, { target: href.slice(1), isStep: true });
  revealTarget();
});
