"use strict";
// Adds filters, paging and keys. The page is complete without it.
const fold = (text) => text.normalize("NFC").toLowerCase();
const texts = new Map();

const matcher = (search) => {
  const words = fold(search.value).replaceAll("`", "").split(/\s+/).filter(Boolean);
  return (element) =>
    words.every((word) => {
      if (!texts.has(element)) texts.set(element, fold(element.textContent));
      return texts.get(element).includes(word);
    });
};

const filterWith = (filters, show) => {
  filters.addEventListener("input", show);
  // After Back, the browser fills the fields in again, and sends no event for that.
  addEventListener("pageshow", () => setTimeout(show));
  filters.hidden = false;
  show();
};

for (const box of document.querySelectorAll(".entries")) {
  const filters = box.querySelector(".filters");
  if (!filters) continue;
  const search = filters.querySelector("input");
  const menus = [...filters.querySelectorAll("select")];
  const list = box.querySelector(".list");
  const more = box.querySelector("button");
  const entries = [...box.querySelectorAll("article")];
  const others = box.querySelector(".others");
  const foremost = entries.length - (others?.querySelectorAll("article").length ?? 0);
  const page = Number(box.dataset.page);
  let found = [];
  let limit = 0;
  let shownFor = null;

  const draw = () => {
    const shown = document.createDocumentFragment();
    for (const entry of found.slice(0, limit)) shown.append(entry);
    list.replaceChildren(shown);
    filters.querySelector("output").textContent = `${found.length} of ${entries.length}`;
    more.hidden = found.length <= limit;
    more.textContent =
      others && found === entries && limit === foremost
        ? `Show ${others.querySelector("summary").textContent}`
        : `Show more (${found.length - limit} left)`;
  };

  more.addEventListener("click", () => {
    const revealed = found[limit];
    const stop = found === entries && limit < foremost ? foremost : Infinity;
    limit = Math.min(Math.max(4 * limit, limit + page), stop);
    draw();
    revealed.tabIndex = -1;
    revealed.focus();
  });
  box.querySelector(".more")?.remove();
  others?.remove();
  filterWith(filters, () => {
    const chosen = menus.filter((menu) => menu.selectedIndex > 0).map((menu) => [menu.name, menu.value]);
    const state = JSON.stringify([search.value, chosen]);
    if (state === shownFor) return;
    shownFor = state;
    const matches = matcher(search);
    const narrowed = search.value.trim() || chosen.length;
    const fits = (entry) => chosen.every(([key, value]) => entry.dataset[key] === value) && matches(entry);
    found = narrowed ? entries.filter(fits) : entries;
    limit = narrowed ? page : Math.min(page, foremost);
    draw();
  });
}

for (const box of document.querySelectorAll(".answers")) {
  const filters = box.querySelector(".filters");
  const [search, onlyWrong] = filters.querySelectorAll("input");
  const rows = [...box.querySelectorAll("tbody tr")];
  filterWith(filters, () => {
    const matches = matcher(search);
    for (const row of rows) row.hidden = (onlyWrong.checked && !("wrong" in row.dataset)) || !matches(row);
    filters.querySelector("output").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
}

// The cell whose transcript is open. It gets the focus back when that closes.
let current = null;
addEventListener("hashchange", () => {
  const opened = document.querySelector(".said:target");
  current?.removeAttribute("aria-current");
  if (!opened) current?.focus({ preventScroll: true });
  current = opened && document.querySelector(`a[href="#${opened.id}"]`);
  current?.setAttribute("aria-current", "true");
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector(".said:target")) location.hash = "closed";
});
