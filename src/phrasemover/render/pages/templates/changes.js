// What the diff page and the timeline page share: going to a change, copying its link, and printing.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const label = (name, ...values) => LABELS[name].replaceAll("{}", () => values.shift().toLocaleString("en"));
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ");
// People put a phrase in quotes, as they would for a search engine.
const query = (input) => fold(input.value).trim().replace(/^["'「『]+|["'」』]+$/g, "").trim();

function mark(name, ...chosen) {
  for (const old of all(`.${name}`)) old.classList.remove(name);
  for (const item of chosen) item?.classList.add(name);
}

function goTo(item) {
  for (let part = item; part; part = part.parentElement.closest("details, [hidden]")) {
    part.hidden = false;
    if (part.tagName === "DETAILS") part.open = true;
  }
  // A chunk has only a guessed height until it is laid out, which would move the item out of view.
  const chunks = all(".chunk:not([hidden])"), place = chunks.indexOf(item.closest(".chunk"));
  for (const chunk of place < 0 ? [] : chunks.slice(Math.max(place - 2, 0), place + 3)) chunk.style.contentVisibility = "visible";
  mark("current", item);
  item.focus({ preventScroll: true });
  const tall = item.offsetHeight > innerHeight * 0.7;
  item.scrollIntoView({ block: tall || item.tagName === "SECTION" ? "start" : "center" });
}

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".copy")) return;
  const link = `${location.href.split("#")[0]}#${button.value}`;
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    prompt(LABELS.copy, link); // A page served over plain HTTP has no clipboard.
    return;
  }
  button.ariaLabel = LABELS.copied;
  setTimeout(() => (button.ariaLabel = LABELS.copy), 1500);
});
// In a notebook's frame the page has no address of its own.
const framed = location.protocol === "about:";
if (framed) for (const button of all(".copy")) button.remove();

for (const passage of all(".passage")) {
  if (passage.textContent.length < (document.documentElement.lang === "ja" ? 260 : 600)) continue;
  const button = Object.assign(document.createElement("button"), { className: "unfold", textContent: LABELS.unfold });
  button.addEventListener("click", () => {
    button.textContent = passage.classList.toggle("folded") ? LABELS.unfold : LABELS.fold;
  });
  passage.classList.add("folded");
  passage.after(button);
}

let openedForPaper = [];
addEventListener("beforeprint", () => {
  openedForPaper = all("details:not([open], .sides)");
  for (const part of openedForPaper) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of openedForPaper) part.open = false;
});
