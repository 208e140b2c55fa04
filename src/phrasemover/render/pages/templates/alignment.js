const texts = document.getElementById("texts");
const canvas = document.getElementById("links");
const detail = document.getElementById("detail");
const hint = detail.textContent;
const heaviest = flows.reduce((most, flow) => Math.max(most, flow[2]), 0);
// Past this many, lines would hide the text, so only those of the chosen unit are drawn.
const crowded = flows.length > 250;
const streams = flows.map(([row, column, mass, cost]) => ({
  ends: [document.getElementById(`source-${row}`), document.getElementById(`target-${column}`)],
  cell: document.getElementById(`cell-${row}-${column}`),
  path: document.createElementNS(canvas.namespaceURI, "path"),
  mass,
  cost,
}));
for (const { path, mass } of streams) path.setAttribute("stroke-width", 0.3 + (7 * mass) / heaviest);

function draw(canvas, shown) {
  const origin = canvas.getBoundingClientRect();
  for (const { ends, path } of shown) {
    const from = [...ends[0].getClientRects()].at(-1), to = ends[1].getClientRects()[0];
    if (!from || !to) continue;
    const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
    const y1 = from.bottom - origin.top, y2 = to.top - origin.top, middle = (y1 + y2) / 2;
    path.setAttribute("d", `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`);
  }
  canvas.replaceChildren(...shown.map((flow) => flow.path));
}

function pick(unit) {
  for (const node of document.querySelectorAll(".lit, .picked")) {
    node.classList.remove("lit", "picked");
    node.style.removeProperty("--share");
  }
  const touching = streams.filter((flow) => flow.ends.includes(unit)).sort((a, b) => b.mass - a.mass);
  texts.classList.toggle("picking", touching.length > 0);
  if (crowded) draw(canvas, touching);
  if (!touching.length) {
    detail.textContent = hint;
    return;
  }
  unit.classList.add("picked");
  const total = touching.reduce((sum, flow) => sum + flow.mass, 0);
  const parts = touching.map((flow) => {
    const partner = flow.ends.find((end) => end !== unit);
    for (const node of [partner, flow.path, flow.cell]) node?.classList.add("lit");
    partner.style.setProperty("--share", 0.3 + (0.7 * flow.mass) / touching[0].mass);
    const share = Math.round((100 * flow.mass) / total);
    return `${partner.textContent} (${share}%, ${LABELS.cost} ${flow.cost.toFixed(3)})`;
  });
  detail.textContent = `${unit.textContent}, ${LABELS.mass} ${unit.dataset.mass} ↔ ${parts.join("; ")}`;
}

const unitAt = (node) => node?.closest?.(".unit") ?? null;
texts.addEventListener("mouseover", (e) => pick(unitAt(e.target) ?? unitAt(document.activeElement)));
texts.addEventListener("mouseleave", () => pick(unitAt(document.activeElement)));
texts.addEventListener("focusin", (e) => pick(unitAt(e.target)));
texts.addEventListener("focusout", () => pick(null));

const words = document.getElementById("words"), lines = document.getElementById("lines");
const [firsts, seconds] = ["first", "second"].map(
  (id) => new Map([...words.querySelectorAll(`#${id} .word`)].map((word) => [+word.dataset.start, word])),
);
const links = pairs.map(([first, second]) => {
  const ends = [firsts.get(first), seconds.get(second)];
  const path = document.createElementNS(lines.namespaceURI, "path");
  path.classList.toggle("kept", ends[0].textContent.toLowerCase() === ends[1].textContent.toLowerCase());
  return { ends, path };
});

// Lines would cross a text that wraps, so there only those of the word pointed at are drawn.
function drawLinks(word) {
  const start = word?.dataset.start, side = word?.closest("p");
  const pointed = links.filter(({ ends }) => ends.some((end) => end.dataset.start === start && side.contains(end)));
  for (const node of words.querySelectorAll(".lit")) node.classList.remove("lit");
  for (const { ends, path } of pointed) for (const node of [...ends, path]) node.classList.add("lit");
  const tall = [...words.querySelectorAll(".text")].some((text) => text.offsetHeight > 100);
  draw(lines, tall ? pointed : links);
}
words.addEventListener("mouseover", (e) => drawLinks(e.target.closest(".word")));
words.addEventListener("mouseleave", () => drawLinks(null));

function drawAll() {
  if (!crowded) draw(canvas, streams);
  drawLinks(null);
}
for (const box of [texts, words]) new ResizeObserver(drawAll).observe(box);
document.getElementById("workings").addEventListener("toggle", drawAll);
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    document.body.classList.toggle("printing", name === "beforeprint");
    drawAll();
  });
}
drawAll();
