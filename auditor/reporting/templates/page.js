// Adds filters, paging and keys. The page can be read without it.
const fold = (text) => text.normalize("NFC").toLowerCase();
const texts = new Map();
// For each list: the entries that its filters leave, and how to bring one into it.
const lists = new Map();

// An item is packed as its markup, in which every other `<` and `&` is escaped.
const unpack = (list) => list.querySelectorAll("noscript").forEach((packed) => (packed.outerHTML = packed.textContent));
const SIGNS = { "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&amp;": "&" };
const textOf = (node) => {
  if (node.localName === "noscript") return node.textContent.replace(/<[^>]*>|&[^;]*;/g, (found) => SIGNS[found] ?? "");
  if (node.matches?.(".decide, .state")) return "";
  return node.querySelector?.(".item") || node.matches?.(".item") ? [...node.childNodes].map(textOf).join("") : node.textContent;
};

const matcher = (search) => {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  return (element) =>
    words.every((word) => {
      if (!texts.has(element)) texts.set(element, fold(textOf(element)));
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
  if (!filters) {
    unpack(box);
    continue;
  }
  const search = filters.querySelector("input");
  const menus = [...filters.querySelectorAll("select")];
  const list = box.querySelector(".list");
  const more = box.querySelector("[name=more]");
  const earlier = box.querySelector("[name=earlier]");
  const entries = [...box.querySelectorAll("article")];
  const others = box.querySelector(".others");
  const foremost = entries.length - (others?.querySelectorAll("article").length ?? 0);
  const page = Number(box.dataset.page);
  let found = [];
  let start = 0;
  let limit = 0;
  let shownFor = null;

  const draw = () => {
    const shown = document.createDocumentFragment();
    for (const entry of found.slice(start, limit)) shown.append(entry);
    unpack(shown);
    list.replaceChildren(shown);
    filters.querySelector("output").textContent = `${found.length} of ${entries.length}`;
    more.hidden = found.length <= limit;
    more.textContent =
      others && found === entries && limit === foremost
        ? `Show ${others.querySelector("summary").textContent}`
        : `Show more (${found.length - limit} left)`;
    earlier.hidden = !start;
    earlier.textContent = `Show earlier (${start})`;
    box.dispatchEvent(new Event("drawn"));
  };

  // A review goes through thousands of entries, and only a page of them is laid out at a time.
  const reveal = (entry) => {
    if (entry.isConnected) return;
    start = Math.max(0, found.indexOf(entry) - 1);
    limit = Math.min(start + page, found === entries ? foremost : Infinity);
    draw();
  };
  lists.set(box, { found: () => found, reveal });
  earlier.addEventListener("click", () => {
    start = Math.max(0, start - 4 * page);
    draw();
  });

  more.addEventListener("click", () => {
    const revealed = found[limit];
    const stop = found === entries && limit < foremost ? foremost : Infinity;
    limit = Math.min(Math.max(limit + 3 * (limit - start), limit + page), stop);
    draw();
    revealed.tabIndex = -1;
    revealed.focus();
  });
  box.querySelector(":scope > .more")?.remove();
  others?.remove();
  filterWith(filters, () => {
    const chosen = menus.filter((menu) => menu.selectedIndex > 0).map((menu) => [menu.name, menu.value]);
    const state = JSON.stringify([search.value, chosen]);
    if (state === shownFor) return;
    shownFor = state;
    const matches = matcher(search);
    const narrowed = search.value.trim() || chosen.length;
    const fits = (entry) =>
      chosen.every(([key, value]) => entry.dataset[key]?.split("\n").includes(value)) && matches(entry);
    found = narrowed ? entries.filter(fits) : entries;
    start = 0;
    limit = narrowed ? page : Math.min(page, foremost);
    draw();
  });
}

for (const box of document.querySelectorAll(".answers")) {
  const filters = box.querySelector(".filters");
  const [search, onlyWrong] = filters.querySelectorAll("input");
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  let shown = rows;

  // The grid is one tab stop: the link that last had the focus. Arrow keys reach the others.
  let stop = null;
  const stopAt = (link) => {
    if (stop) stop.tabIndex = -1;
    stop = link;
    if (stop) stop.tabIndex = 0;
  };
  for (const each of box.querySelectorAll(".scroll, tbody a")) each.tabIndex = -1;
  body.addEventListener("focusin", (event) => stopAt(event.target));
  body.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey) return;
    const row = event.target.closest("tr");
    const links = [...row.querySelectorAll("a")];
    const across = (step) => links[links.indexOf(event.target) + step];
    const down = (step) => {
      const other = shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(row) + step))];
      return other.cells[event.target.closest("td").cellIndex].querySelector("a") ?? other.querySelector("a");
    };
    const moves = {
      ArrowLeft: [across, -1], ArrowRight: [across, 1], ArrowUp: [down, -1], ArrowDown: [down, 1],
      PageUp: [down, -10], PageDown: [down, 10], Home: [down, -Infinity], End: [down, Infinity],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const [move, step] = moves[event.key];
    move(step)?.focus();
  });

  filterWith(filters, () => {
    const matches = matcher(search);
    for (const row of rows) row.hidden = (onlyWrong.checked && !("wrong" in row.dataset)) || !matches(row);
    shown = rows.filter((row) => !row.hidden);
    filters.querySelector("output").textContent = `${shown.length} of ${rows.length}`;
    if (!stop || stop.closest("tr").hidden) stopAt(shown[0]?.querySelector("a"));
  });
}

// The cell whose transcript is open. It gets the focus back when that closes.
let current = null;
let clicked = null;
addEventListener("click", (event) => (clicked = event.target.closest("a")));
const markCurrent = () => {
  const opened = document.querySelector(".trial:target");
  current?.removeAttribute("aria-current");
  if (!opened) current?.focus({ preventScroll: true });
  current = opened && (clicked?.hash === location.hash ? clicked : document.querySelector(`td a[href="#${opened.id}"]`));
  current?.setAttribute("aria-current", "true");
};
addEventListener("hashchange", markCurrent);
addEventListener("load", markCurrent);
addEventListener("keydown", (event) => {
  const opened = document.querySelector(".trial:target");
  if (opened && event.key === "Escape") location.hash = "closed";
  if (opened && event.key === "Tab") {
    event.preventDefault();
    const panel = opened.closest(".panel");
    const stops = [opened, panel.querySelector(".prompt"), panel.querySelector("header a")];
    const next = stops.at((stops.indexOf(document.activeElement) + (event.shiftKey ? -1 : 1)) % stops.length);
    next.focus({ preventScroll: true });
    (next.querySelector("h4") ?? next).scrollIntoView({ block: "nearest" });
  }
});
