const filters = one("#filters"), find = one("#find"), more = one("#more"), hide = one("#hide");
const ranked = all(".ranked > .item"), leaves = all(".finding, .item:not(.ranked > *)");
const FIRST = 10, STEP = 50, MOST_HIGHLIGHTS = 2000;
const texts = new Map();
let listed = FIRST;

// A listed change is shortened and mixes both versions, so the search also reads its full text.
function textOf(part) {
  if (!texts.has(part)) {
    const numbers = part.dataset.changes?.trim().split(" ") ?? [];
    const whole = numbers.map((number) => document.getElementById(`change-${number}`)).filter(Boolean);
    const title = part.closest(".ranked > li")?.querySelector("h3");
    const text = [title, ...all("p, a, .reasons, th, td", part)].map((node) => node?.textContent ?? "").join(" ");
    texts.set(part, [fold(text), ...whole.map(textOf)].join(" "));
  }
  return texts.get(part);
}

function applyFilters() {
  const chosen = new FormData(filters), kinds = chosen.getAll("kind"), wanted = query(find);
  const [relation, section, routine] = ["relation", "section", "routine"].map((name) => chosen.get(name));
  const narrowed = kinds.length < 4 || relation || routine === "only";
  const passes = (part) => {
    const traits = part.dataset;
    if (section && !traits.within.split(" ").includes(section)) return false;
    if (wanted && !textOf(part).includes(wanted)) return false;
    if (["same", "omitted"].includes(traits.kind)) return !narrowed && (!hide.checked || part.classList.contains("moved"));
    return kinds.includes(traits.kind) && (!relation || traits.relation === relation) && (routine !== "only" || traits.routine);
  };
  for (const part of leaves) part.hidden = !passes(part);
  // Figures mean nothing without the headings above them.
  for (const row of all("tr.item:not(.data)[hidden]")) row.hidden = !row.closest("table").querySelector(".data:not([hidden])");
  for (const part of all(".ranked > li, .others")) part.hidden = !part.querySelector(".finding:not([hidden])");
  for (const part of all(".group, #risks, #tables, #routine, :is(.group, .chunk) .table:has(.item)")) {
    part.hidden = !part.querySelector(".item:not([hidden])");
  }
  const filtered = wanted || narrowed || section;
  for (const part of all(".others:not([hidden]), .group:not([hidden]), #routine details")) {
    const reached = wanted || (part.matches(".others") ? part.previousElementSibling.hidden : routine && part.matches(".card"));
    if (reached || part.dataset.opened) part.open = Boolean(reached);
    part.dataset.opened = reached ? "yes" : "";
  }
  for (const passage of wanted ? all(".folded") : []) if (fold(passage.textContent).includes(wanted)) passage.nextSibling.click();
  markGaps();
  listRanked();
  showCounts();
  highlight(wanted);
  const choices = [kinds.length < 4 && all(".chip:has(:checked)").map((chip) => chip.textContent).join(", "), wanted && `“${find.value.trim()}”`];
  choices.push(...all("select", filters).map((select) => select.value && select.selectedOptions[0].text.trim()));
  Object.assign(one("#filtered"), { hidden: !filtered, textContent: label("filtered", choices.filter(Boolean).join("; ")) });
}

function listRanked() {
  const passed = ranked.filter((item) => !item.hidden);
  listed = Math.max(listed, passed.indexOf(one(".current")) + 1);
  passed.forEach((item, place) => item.classList.toggle("later", place >= listed));
  one(".nothing").hidden = passed.length > 0;
  more.hidden = passed.length <= listed;
  more.textContent = label("more", passed.length - listed);
}

function showCounts() {
  const selectors = { rows: "#tables .item", routine: "#routine .item", risks: "#risks .item" };
  for (const figure of all("[data-count]:not([data-count=''])")) {
    const name = figure.dataset.count, parts = all(selectors[name] ?? `.finding[data-kind=${name}]`);
    const shown = parts.filter((part) => !part.hidden);
    // A row that moved is drawn twice.
    figure.textContent = new Set(shown.map((part) => part.dataset.changes ?? part)).size.toLocaleString("en");
  }
  const current = one(".current"), part = current?.closest("section") ?? one("#findings");
  const stops = all(".item[tabindex]:not([hidden])", part), place = stops.indexOf(current) + 1;
  one("#position").value = label("position", place || "–", stops.length);
}

// The full text says where the filters have left something out.
function markGaps() {
  for (const gap of all(".gap")) gap.remove();
  let skipped = 0;
  const gap = (tag) => Object.assign(document.createElement(tag), { className: "gap", textContent: label("gap", skipped) });
  for (const chunk of all(".chunk")) {
    const rows = all(".item", chunk), shown = rows.filter((row) => !row.hidden).length;
    chunk.hidden = rows.length > 0 && !shown;
    chunk.style.setProperty("--rows", shown);
    for (const row of rows) {
      if (row.hidden) skipped++;
      else if (skipped) {
        if (row.cells) {
          const cell = Object.assign(gap("td"), { colSpan: [...row.cells].reduce((sum, cell) => sum + cell.colSpan, 0) });
          row.parentNode.insertRow(row.sectionRowIndex).append(cell);
          cell.parentNode.className = "gap";
        } else row.before(gap("div"));
        skipped = 0;
      }
    }
  }
  if (skipped) one("#sides").append(gap("div"));
}

function highlight(wanted) {
  const ranges = [];
  for (const part of wanted ? leaves.filter((leaf) => !leaf.hidden) : []) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    for (let node; ranges.length < MOST_HIGHLIGHTS && (node = walker.nextNode()); ) {
      const text = node.data.toLowerCase();
      for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
        ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + wanted.length }));
      }
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

function visit(item) {
  mark("current", item);
  listRanked();
  goTo(item);
  showCounts();
}

const inView = (box) => box.height > 0 && box.bottom > 0 && box.top < innerHeight;

// From the change last visited, unless the reader has scrolled to something else.
function step(direction) {
  const stops = all(".item[tabindex]:not([hidden], #routine details:not([open]) *)"), current = one(".current");
  let place = stops.indexOf(current) + direction;
  if (!stops.includes(current) || !(inView(current.getBoundingClientRect()) || scrollY < filters.offsetTop)) {
    const edge = Math.max(filters.getBoundingClientRect().bottom, 0);
    const above = (node) => node && node.getBoundingClientRect().bottom < edge;
    // Measuring a row inside a chunk or a folded table would make the browser lay it out.
    const found = stops.findIndex((item) => !item.matches(".later") && !above(item.closest(".chunk, details")) && !above(item));
    place = (found < 0 ? stops.length : found) - (direction < 0);
  }
  if (stops[place]) visit(stops[place]);
}

function refilter() {
  listed = FIRST;
  applyFilters();
  const current = one(".current.item");
  if (current && !current.closest("[hidden]")) current.scrollIntoView({ block: "center" });
}

function followAddress() {
  const target = location.hash && document.getElementById(location.hash.slice(1));
  if (target) visit(target);
}

filters.hidden = false;
filters.addEventListener("input", refilter);
filters.addEventListener("submit", (event) => {
  event.preventDefault();
  step(1);
});
hide.addEventListener("change", refilter);
more.addEventListener("click", () => {
  listed += STEP;
  listRanked();
});
one("#next").addEventListener("click", () => step(1));
one("#previous").addEventListener("click", () => step(-1));
document.addEventListener("keydown", (event) => {
  const direction = { n: 1, j: 1, p: -1, k: -1 }[event.key];
  if (!direction || event.target === find || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  step(direction);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const target = link && one(link.getAttribute("href"));
  if (!target) return;
  event.preventDefault();
  if (!framed) location.hash = target.id; // In a notebook's frame, that would load the notebook itself.
  visit(target);
});
addEventListener("hashchange", followAddress);
addEventListener("load", followAddress);
listRanked();
showCounts();
