const texts = document.getElementById("texts");
const canvas = document.getElementById("links");
const detail = document.getElementById("detail");
const hint = detail.textContent;
const heaviest = flows.reduce((most, flow) => Math.max(most, flow[2]), 0);
// Past this many, links would hide the text, so only those of the chosen unit are drawn.
const crowded = flows.length > 250;
const links = flows.map(([row, column, mass, cost]) => ({
  ends: [document.getElementById(`source-${row}`), document.getElementById(`target-${column}`)],
  cell: document.getElementById(`cell-${row}-${column}`),
  path: document.createElementNS(canvas.namespaceURI, "path"),
  mass,
  cost,
}));

function draw(shown) {
  const origin = canvas.getBoundingClientRect();
  for (const { ends, path, mass } of shown) {
    const from = [...ends[0].getClientRects()].at(-1), to = ends[1].getClientRects()[0];
    if (!from || !to) continue;
    const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
    const y1 = from.bottom - origin.top, y2 = to.top - origin.top, middle = (y1 + y2) / 2;
    path.setAttribute("d", `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`);
    path.setAttribute("stroke-width", 0.3 + (7 * mass) / heaviest);
  }
  canvas.replaceChildren(...shown.map((link) => link.path));
}

function pick(unit) {
  for (const node of document.querySelectorAll(".lit, .picked")) {
    node.classList.remove("lit", "picked");
    node.style.removeProperty("--share");
  }
  const own = links.filter((link) => link.ends.includes(unit)).sort((a, b) => b.mass - a.mass);
  texts.classList.toggle("picking", own.length > 0);
  if (crowded) draw(own);
  if (!own.length) {
    detail.textContent = hint;
    return;
  }
  unit.classList.add("picked");
  const total = own.reduce((sum, link) => sum + link.mass, 0);
  const parts = own.map((link) => {
    const partner = link.ends.find((end) => end !== unit);
    for (const node of [partner, link.path, link.cell]) node?.classList.add("lit");
    partner.style.setProperty("--share", 0.3 + (0.7 * link.mass) / own[0].mass);
    const share = Math.round((100 * link.mass) / total);
    return `${partner.textContent} (${share}%, cost ${link.cost.toFixed(3)})`;
  });
  detail.textContent = `${unit.textContent}, mass ${unit.dataset.mass} ↔ ${parts.join("; ")}`;
}

const unitAt = (node) => node?.closest?.(".unit") ?? null;
texts.addEventListener("mouseover", (e) => pick(unitAt(e.target) ?? unitAt(document.activeElement)));
texts.addEventListener("mouseleave", () => pick(unitAt(document.activeElement)));
texts.addEventListener("focusin", (e) => pick(unitAt(e.target)));
texts.addEventListener("focusout", () => pick(null));
if (!crowded) {
  draw(links);
  new ResizeObserver(() => draw(links)).observe(texts);
}
