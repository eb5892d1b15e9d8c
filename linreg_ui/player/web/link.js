/**
 * Load the player's modules from their text, so that one download, one exported file or one notebook holds them all.
 * This file imports nothing, because every host pastes it into its own loader.
 *
 * @param {Record<string, string>} sources By file name.
 * @param {string} entry
 * @returns {Promise<any>} The entry module.
 */
export function link(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const address = (name) => {
    const linked = () =>
      sources[name].replace(/from "\.[./\w]*\/([\w-]+\.js)";/g, (_, file) => `from "${address(file)}";`);
    addresses[name] ??= URL.createObjectURL(new Blob([linked()], { type: "text/javascript" }));
    return addresses[name];
  };
  document.head.append(Object.assign(document.createElement("style"), { textContent: sources["player.css"] }));
  Object.assign(globalThis, { linregSources: sources });
  return import(address(entry));
}
