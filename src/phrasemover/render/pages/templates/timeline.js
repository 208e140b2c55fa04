const plot = one(".plot"), bars = [...plot.querySelectorAll("a")], find = one("#find"), more = one("#more");
const PHRASES_AT_ONCE = 20;
let listed = PHRASES_AT_ONCE, folded = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Show the step that holds this element, and no other.
function show(id) {
  const target = document.getElementById(id), step = target?.closest(".step");
  mark("open", step, step && plot.querySelector(`[href="#${step.id}"]`));
  if (target === step || !step) {
    step?.focus({ preventScroll: true });
    if (one("#chart").getBoundingClientRect().top < 0) scrollTo(0, 0);
    return;
  }
  goTo(target);
}

function follow(link) {
  // In a notebook's frame, following a link would load the notebook itself.
  if (!framed) history.pushState(null, "", link.hash);
  show(link.getAttribute("href").slice(1));
}

// Bars can be a pixel wide, so the pointer stands for the nearest one.
function nearestBar(event) {
  const box = plot.getBoundingClientRect(), place = 100 * (event.clientX - box.left) / box.width;
  const gaps = DATA.places.slice(1).map((bar) => Math.abs(bar - place));
  return bars[gaps.indexOf(Math.min(...gaps))];
}

function describe(bar) {
  const step = one(bar.getAttribute("href"));
  const phrases = ["ins", "del"].flatMap((tag) => [...step.querySelectorAll(`.came ${tag}`)].slice(0, 4));
  one("#pointed").replaceChildren(bar.getAttribute("aria-label"), ...phrases.map((chip) => chip.cloneNode(true)));
  mark("near", bar);
}

function phraseRow([text, entered, left, sentence]) {
  const link = (position) => element("a", { href: `#step-${position}` }, DATA.labels[position]);
  const start = entered ? DATA.places[entered] : 0, end = left ? DATA.places[left] : 100;
  const run = element("a", { href: `#step-${entered || left || 1}`, tabIndex: -1, ariaHidden: true });
  Object.assign(run.style, { left: `${start}%`, width: `${end - start}%` });
  const dates = [entered ? link(entered) : LABELS.start, " → ", left ? link(left) : LABELS.still];
  return element("li", { title: DATA.sentences[sentence]?.[0] ?? text },
    element("span", {}, text), element("span", { className: "lane" }, run), element("span", { className: "dates" }, ...dates));
}

// Each unbroken run of versions in which some sentence has these words, in the form of DATA.phrases.
function runsOf(wanted) {
  const sentences = [], runs = [];
  folded ??= DATA.sentences.map(([text]) => fold(text));
  DATA.sentences.forEach(([, versions], number) => {
    if (folded[number].includes(wanted)) for (const version of versions) sentences[version] ??= number;
  });
  sentences.forEach((number, version) => {
    if (runs.at(-1)?.[2] !== version) runs.push([find.value.trim(), version, null, number]);
    runs.at(-1)[2] = version + 1 < DATA.labels.length ? version + 1 : null;
  });
  return runs;
}

function listPhrases() {
  const wanted = query(find), typed = wanted ? runsOf(wanted) : [];
  const found = DATA.phrases.filter(([text]) => fold(text).includes(wanted) && (!typed.length || fold(text) !== wanted));
  const shown = [...typed, ...found.slice(0, listed).sort((a, b) => a[1] - b[1])];
  one("#phrases ol").replaceChildren(...shown.map(phraseRow));
  one("#phrases .nothing").hidden = shown.length > 0;
  more.hidden = found.length <= listed;
  more.textContent = label("more", found.length - listed);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']") ?? (event.target.closest(".plot") && nearestBar(event));
  if (!link) return;
  event.preventDefault();
  follow(link);
});
document.addEventListener("keydown", (event) => {
  const relation = { n: "next", p: "prev" }[event.key], link = relation && one(`.step.open [rel=${relation}]`);
  if (link && event.target !== find && !(event.ctrlKey || event.metaKey || event.altKey)) follow(link);
});
plot.addEventListener("pointermove", (event) => describe(event.target.closest("a") ?? nearestBar(event)));
plot.addEventListener("focusin", (event) => describe(event.target));
plot.addEventListener("pointerleave", () => {
  mark("near");
  one("#pointed").replaceChildren();
});
find.addEventListener("input", () => {
  listed = PHRASES_AT_ONCE;
  listPhrases();
});
more.addEventListener("click", () => {
  listed *= 2;
  listPhrases();
});
addEventListener("popstate", () => show(location.hash.slice(1)));
document.body.classList.add("scripted");
one("#phrases").hidden = false;
listPhrases();
if (location.hash) addEventListener("load", () => show(location.hash.slice(1)));
