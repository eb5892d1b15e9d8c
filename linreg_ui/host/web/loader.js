// Streamlit resends this with every message, so it only fetches the rest. Python puts link.js in front of it.
globalThis.linregReady ??= (() => {
  const base = new URL(`${FOLDER}/`, location.origin + location.pathname.replace(/\/?$/, "/"));
  // Streamlit forbids caching these, but the folder's name changes whenever they do.
  const unzip = (name) =>
    fetch(new URL(name, base), { cache: "force-cache" }).then(
      ({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))),
    );
  globalThis.linregPlotly = () => unzip("plotly.js.gz").then((code) => code.blob());
  return unzip("player.json.gz")
    .then((text) => text.json())
    .then((sources) => link(sources, "streamlit.js"));
})();

export default (component) => {
  globalThis.linregReady.then(
    (adapter) => adapter.update(component),
    () => component.parentElement.append("The plots could not be loaded. Check the connection, then reload the page."),
  );
  return () => globalThis.linregReady.then((adapter) => adapter.remove(component));
};
