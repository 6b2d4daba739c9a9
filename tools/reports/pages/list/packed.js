// The rows and texts that page_cases.hpp packs. A block is unpacked when it is first needed.

/** @typedef {CaseTexts & {shortened?: boolean}} PackedText */

/** @param {string} kind @returns {HTMLScriptElement[]} */
const packedBlocks = (kind) => [...document.scripts].filter((script) => script.className === kind);

/** @param {HTMLScriptElement} block @returns {Promise<any[]>} */
async function unpack(block) {
  const binary = atob(block.text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
  const lines = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
  return lines
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

const packedRows = async () => (await Promise.all(packedBlocks("rows").map(unpack))).flat();

class PackedTexts {
  /** @type {Map<number, () => Promise<void>>} What unpacks each text. */
  #loaders = new Map();
  /** @type {Map<number, PackedText>} */
  #texts = new Map();

  constructor() {
    for (const block of packedBlocks("texts")) {
      const keys = block.dataset.keys.split(" ").map(Number);
      const keep = (/** @type {any[]} */ lines) =>
        lines.forEach(({ position: _position, text_key: _key, ...text }, line) => this.#texts.set(keys[line], text));
      /** @type {Promise<void>} */
      let loading;
      const load = () => (loading ??= unpack(block).then(keep));
      for (const key of keys) this.#loaders.set(key, load);
    }
  }

  /** @param {number} key */
  has(key) {
    return this.#loaders.has(key);
  }

  /** @param {Iterable<number>} [keys]  By default, all. */
  async load(keys = this.#loaders.keys()) {
    await Promise.all([...new Set([...keys].map((key) => this.#loaders.get(key)))].map((load) => load?.()));
  }

  /** @param {number} key  Of a text that has been loaded. */
  get(key) {
    return this.#texts.get(key);
  }
}
