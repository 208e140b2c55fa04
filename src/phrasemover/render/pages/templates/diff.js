const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const filters = one("#filters"), more = one("#more"), hide = one("#hide");
const findings = all(".ranked > .item"), others = all(".item:not(.ranked > *)");
const FIRST = 10, STEP = 50;
let listed = FIRST, current = null;

function applyFilters() {
  const chosen = new FormData(filters), kinds = chosen.getAll("kind");
  const [relation, section, routine] = ["relation", "section", "routine"].map((name) => chosen.get(name));
  const narrowed = kinds.length < 4 || relation || routine === "only";
  const passes = (item) => {
    const own = item.dataset;
    if (section && !own.within.split(" ").includes(section)) return false;
    if (own.kind === "same") return !narrowed && (!hide.checked || item.classList.contains("moved"));
    // The list of routine changes is folded, not emptied, while they are hidden.
    if (own.routine ? routine === "hide" && item.tagName !== "LI" : routine === "only") return false;
    return kinds.includes(own.kind) && (!relation || own.relation === relation);
  };
  let passed = 0;
  for (const item of findings) item.hidden = !passes(item) || ++passed > listed;
  for (const item of others) item.hidden = !passes(item);
  for (const part of all(".group, .chunk, #tables, #routine")) {
    const rows = part.querySelectorAll(".item:not([hidden])").length;
    part.hidden = !rows;
    part.style.setProperty("--rows", rows);
  }
  one(".nothing").hidden = passed > 0;
  more.hidden = passed <= listed;
  more.textContent = passed - listed > STEP
    ? `Show ${STEP} more of the ${passed - listed} smaller changes` : `Show the other ${passed - listed}`;
}

function showMore() {
  listed += STEP;
  applyFilters();
}

function goTo(item) {
  item.hidden = false;
  for (let part = item; part; part = part.parentElement.closest("details, [hidden]")) {
    part.hidden = false;
    if (part.tagName === "DETAILS") part.open = true;
  }
  current?.classList.remove("current");
  current = item;
  item.classList.add("current");
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: item.tagName === "SECTION" ? "start" : "center" });
}

// From the change last visited if it is on screen, else from what the reader has scrolled to.
function step(direction) {
  if (direction > 0 && !more.hidden && current === findings.findLast((item) => !item.hidden)) showMore();
  const stops = all(".item[tabindex]:not([hidden], #routine details:not([open]) *)");
  const box = current?.getBoundingClientRect();
  let place = stops.indexOf(current) + direction;
  if (!stops.includes(current) || box.bottom < 0 || box.top > innerHeight) {
    const edge = filters.getBoundingClientRect().bottom;
    const above = (node) => node && node.getBoundingClientRect().bottom < edge;
    // Measuring a row inside a chunk or a folded table would make the browser lay it out.
    place = stops.findIndex((item) => !above(item.closest(".chunk, details")) && !above(item));
    place = (place < 0 ? stops.length : place) - (direction < 0);
  }
  if (stops[place]) goTo(stops[place]);
}

filters.hidden = false;
filters.addEventListener("change", (event) => {
  if (event.target.name === "routine") one("#routine details").open = event.target.value !== "hide";
  listed = FIRST;
  applyFilters();
});
hide.addEventListener("change", applyFilters);
more.addEventListener("click", showMore);
one("#next").addEventListener("click", () => step(1));
one("#previous").addEventListener("click", () => step(-1));
document.addEventListener("keydown", (event) => {
  const direction = { n: 1, j: 1, p: -1, k: -1 }[event.key];
  if (!direction || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  step(direction);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const target = link && one(link.getAttribute("href"));
  if (!target) return;
  event.preventDefault();
  // In a notebook's frame, following a link would load the notebook itself.
  if (location.protocol !== "about:") location.hash = target.id;
  goTo(target);
});
for (const passage of all(".passage")) {
  if (passage.textContent.length < (passage.lang === "ja" ? 260 : 600)) continue;
  const button = Object.assign(document.createElement("button"), { className: "unfold", textContent: "Read all" });
  button.addEventListener("click", () => {
    button.textContent = passage.classList.toggle("folded") ? "Read all" : "Fold";
  });
  passage.classList.add("folded");
  passage.after(button);
}
applyFilters();
