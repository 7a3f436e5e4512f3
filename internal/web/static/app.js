// Every view works without this file. It adds search as you type, keys, the copy button, and a review's filter without a reload.
"use strict";

const form = document.querySelector("form.search");
const box = document.querySelector("input[name=q]");
let pending;

if (form) box.setSelectionRange(box.value.length, box.value.length);

form?.addEventListener("input", async () => {
  pending?.abort();
  pending = new AbortController();
  const url = "/search?" + new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  try {
    const response = await fetch(url, { signal: pending.signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    document.querySelector(".results").replaceChildren(...fresh.querySelector(".results").childNodes);
    history.replaceState(null, "", url);
  } catch (error) {
    if (error.name !== "AbortError") document.querySelector(".results").textContent = "The server does not answer.";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    box.focus();
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (form && step) {
    event.preventDefault();
    const stops = [box, ...document.querySelectorAll(".hit")];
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

const tree = document.querySelector(".tree");
const current = tree?.querySelector("[aria-current]");
if (current) tree.scrollTop = current.offsetTop - tree.clientHeight / 2;
