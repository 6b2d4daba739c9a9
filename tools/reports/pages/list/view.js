// What a list shows is in the address, after the #. So it can be sent, reloaded and gone back to.

/** @typedef {Record<string, string | null | undefined>} ViewMembers  One without a value is left out. */

const currentView = () => new URLSearchParams(location.hash.slice(1));

/**
 * In full, since a page in a notebook's frame would resolve a bare # against the notebook's address.
 * @param {ViewMembers} members
 */
const addressOf = (members) =>
  `${location.href.split("#")[0]}#${new URLSearchParams(Object.entries(members).filter(([, value]) => typeof value === "string"))}`;

/** @param {ViewMembers} changes */
const changedAddress = (changes) => addressOf({ ...Object.fromEntries(currentView()), ...changes });

/** @param {string} address @param {"pushState" | "replaceState"} [how] */
function showView(address, how = "pushState") {
  history[how](null, "", address);
  dispatchEvent(new Event("hashchange"));
}

/**
 * A link that takes the reader to the list.
 * @param {ViewMembers} members @param {Content} words
 */
function listLink(members, words) {
  const follow = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showView(addressOf(members));
    moveFocusTo(document.getElementById("cases"));
  };
  return el("a", { href: addressOf(members), onclick: follow }, words);
}
