/** A tap on any marked word shows its definition, in one small box for the whole page. */
import { write } from "./dom.js";

const box = Object.assign(document.createElement("div"), { className: "lp-definition", hidden: true });
box.setAttribute("role", "status");
document.body.append(box);

document.addEventListener("click", (event) => {
  const [target] = event.composedPath(); // event.target stops at the edge of a shadow DOM
  const word = target instanceof Element ? target.closest("[data-define]") : null;
  const definition = word?.getAttribute("data-define") ?? "";
  box.hidden = !word || (!box.hidden && box.textContent === definition);
  if (!word) return;
  write(box, definition);
  const { left, top, bottom } = word.getBoundingClientRect();
  const fitsBelow = bottom + box.offsetHeight + 12 < innerHeight;
  box.style.left = `${Math.max(8, Math.min(left, innerWidth - box.offsetWidth - 8))}px`;
  box.style.top = `${fitsBelow ? bottom + 6 : top - box.offsetHeight - 6}px`;
});

export const closeDefinition = () => Object.assign(box, { hidden: true });
addEventListener("keydown", ({ key }) => key === "Escape" && closeDefinition());
addEventListener("scroll", closeDefinition, true);
