"use strict";
// Adds filters and paging to each list. The page is complete without it.
for (const box of document.querySelectorAll(".entries")) {
  const filters = box.querySelector(".filters");
  if (!filters) continue;
  const search = filters.querySelector("input");
  const menus = [...filters.querySelectorAll("select")];
  const list = box.querySelector(".list");
  const more = box.querySelector("button");
  const entries = [...box.querySelectorAll("article")];
  const page = Number(box.dataset.page);
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const texts = [];
  let limit = page;

  const show = () => {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const chosen = menus.filter((menu) => menu.selectedIndex > 0).map((menu) => [menu.name, menu.value]);
    const found = entries.filter(
      (entry, index) =>
        chosen.every(([key, value]) => entry.dataset[key] === value) &&
        words.every((word) => (texts[index] ??= fold(entry.textContent)).includes(word)),
    );
    const shown = document.createDocumentFragment();
    for (const entry of found.slice(0, limit)) shown.append(entry);
    list.replaceChildren(shown);
    filters.querySelector("output").textContent = `${found.length} of ${entries.length}`;
    more.hidden = found.length <= limit;
    more.textContent = `Show more (${found.length - limit} left)`;
  };

  filters.addEventListener("input", () => {
    limit = page;
    show();
  });
  more.addEventListener("click", () => {
    limit *= 4;
    show();
  });
  box.querySelector(".more")?.remove();
  filters.hidden = false;
  show();
}
