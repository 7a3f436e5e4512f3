// Every view works without this file. It adds search as you type, keys, the copy button, and a review's filter without a reload.
"use strict";

const form = document.querySelector("form[action='/search']");
const box = form.elements.q;
const results = document.querySelector("header .results, main > .results");
const isSearchPage = !results.closest("header");
const hits = () => [...results.querySelectorAll(".hit")];
let pending;

async function search() {
  pending?.abort();
  pending = new AbortController();
  const url = "/search?" + new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  try {
    const response = await fetch(url, { signal: pending.signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    // A quick typist is among the hits before the last answer comes.
    const focused = hits().indexOf(document.activeElement);
    results.replaceChildren(...fresh.querySelector("main > .results").children);
    if (focused >= 0) {
      box.focus(); // this keeps the header's results open
      hits()[focused]?.focus();
    }
    if (isSearchPage) history.replaceState(null, "", url);
  } catch (error) {
    if (error.name !== "AbortError") results.textContent = "The server does not answer.";
  }
}

form.addEventListener("input", search);
box.setSelectionRange(box.value.length, box.value.length);

// The history entry notes which hit was followed, so that Back returns to it.
results.addEventListener("click", (event) => {
  history.replaceState({ query: box.value, hit: hits().indexOf(event.target.closest(".hit")) }, "");
  if (!isSearchPage) setTimeout(() => document.activeElement.blur()); // the hit may be in this very page
});

addEventListener("pageshow", async () => {
  const place = history.state;
  if (!place) {
    if (isSearchPage) box.focus({ preventScroll: true });
    return;
  }
  if (!isSearchPage) {
    history.replaceState(null, "");
    box.value = place.query;
    await search();
    box.focus({ preventScroll: true });
  }
  hits()[place.hit]?.focus({ preventScroll: isSearchPage });
});

// A browser that gives no focus to a clicked link would close the header's results before the click.
if (!isSearchPage) results.addEventListener("mousedown", (event) => event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    box.focus();
  }
  const isSearching = isSearchPage || form.contains(event.target);
  if (event.key === "Escape" && isSearching) event.target.blur();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && isSearching) {
    event.preventDefault();
    const stops = [box, ...hits()];
    stops[Math.max(stops.indexOf(document.activeElement), 0) + step]?.focus();
  }
});

document.querySelector(".confirm button")?.addEventListener("click", async ({ target }) => {
  const command = target.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected"; // a page that is not on loopback or HTTPS has no clipboard
  }
});

const fileList = document.querySelector("form.files");
const rows = [...document.querySelectorAll(".folder .file")];

fileList?.addEventListener("input", () => {
  const wanted = fileList.elements.filter.value.toLowerCase();
  for (const row of rows) row.hidden = !row.dataset.path.toLowerCase().includes(wanted);
});

// A reload would measure again, and could show another change under the reader's eyes.
fileList?.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (button.name !== "open") return;
  const open = button.value === "all";
  for (const file of document.querySelectorAll(".file")) file.open = open;
  button.value = open ? "" : "all";
  button.textContent = open ? "Close all" : "Open all";
});

for (const link of document.querySelectorAll(".attention a")) {
  link.addEventListener("click", () => {
    const row = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    row.hidden = false;
    row.open = true;
  });
}

function centreTree() {
  const tree = document.querySelector("main > .tree");
  const current = tree?.querySelector("[aria-current]");
  if (current) tree.scrollTop = current.offsetTop - tree.clientHeight / 2;
}

centreTree();
addEventListener("hashchange", () => location.hash === "#wikitool-tree" && centreTree());
