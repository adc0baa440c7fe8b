// The controls of each item, the keys, and the bar that counts and saves. An id is kept as the JSON of its text.
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const button = (name, text) => make("button", { type: "button", name }, text);
const CARD = ".item:not([data-fixed])";

const addControls = (card) => {
  const { type } = card.dataset;
  const options = [...card.querySelectorAll(".options li")];
  for (const option of options) {
    const pick = button("pick", option.firstChild.textContent);
    pick.ariaLabel = `Make ${JSON.parse(option.dataset.answer)} the answer`;
    option.firstChild.replaceWith(pick);
  }
  for (const cell of card.querySelectorAll("[data-column]")) cell.firstChild.append(" ", button("edit", "Edit"));
  const field = (name, text) => make("input", { name, placeholder: text, ariaLabel: text, autocomplete: "off", maxLength: 5000 });
  const isFree = type && !["choice", "choices", "boolean"].includes(type);
  const row = [button("keep", "Keep"), button("change", "Change"), button("drop", "Drop")];
  if (isFree) row.push(field("answer", "New answer"));
  card.append(make("div", { className: "decide" }, ...row, field("reason", "Reason")), make("p", { className: "state", role: "status" }));
  card.tabIndex = -1;
};

const control = (card, name) => card.querySelector(`.decide [name=${name}]`);

// The text of a record's cell as the file has it, and the box to change it in.
const cellText = (cell) => (cell.dataset.exact ? JSON.parse(cell.dataset.exact) : cell.querySelector("code").textContent);
const editorOf = (cell) => {
  if (!cell.querySelector("textarea")) {
    const value = cellText(cell);
    const rows = Math.min(16, value.split("\n").length + Math.ceil(value.length / 80));
    cell.lastChild.append(make("textarea", { value, rows, spellcheck: false, ariaLabel: `New ${JSON.parse(cell.dataset.column)}` }));
  }
  return cell.querySelector("textarea");
};

// What goes into the sheet for a changed cell. It throws where `audit correct` would refuse that.
const statedCell = (cell, typed) => {
  const old = cellText(cell);
  const kindOf = (value) => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);
  let stated = typed;
  if (!("json" in cell.dataset)) {
    // A text box has only one kind of line break.
    if (old.includes("\r\n")) stated = stated.replaceAll("\n", "\r\n");
    if (!old.startsWith('"')) stated = quoted(stated);
  } else if (old !== "null" && kindOf(JSON.parse(typed)) !== kindOf(JSON.parse(old))) {
    throw new Error(`write JSON of the same type, ${kindOf(JSON.parse(old))}`);
  }
  if (stated.length > LONGEST_CELL) throw new Error(`a sheet's cell holds ${LONGEST_CELL} characters`);
  return stated;
};

// A number with a comma or a point before three digits has two readings, a thousand times apart.
const answerFrom = (typed, type) => {
  if (type !== "number") return typed;
  if (/^\s*-?[1-9]\d{0,2},\d{3}\s*$/.test(typed)) throw new Error(`write ${typed.replace(",", "")} or ${typed.replace(",", ".")}`);
  return typed.trim().replace(/^(-?\d+),(\d+)$/, "$1.$2");
};

const showDecision = (card, review) => {
  if (!card.querySelector(".decide")) addControls(card);
  const { answer, cells = [], reason = "" } = review.get(card.dataset.id);
  const outcome = (card.dataset.outcome = review.outcome(card.dataset.id));
  for (const [name, own] of Object.entries({ keep: "kept", change: "changed", drop: "dropped" })) {
    control(card, name).ariaPressed = outcome === own;
  }
  for (const option of card.querySelectorAll(".options li")) {
    const own = JSON.parse(option.dataset.answer);
    option.firstChild.ariaPressed = card.dataset.type === "choices" && own.length === 1 ? !!answer?.includes(own) : answer === own;
  }
  const fill = (box, text) => {
    if (box && box !== document.activeElement) box.value = text;
  };
  fill(control(card, "reason"), reason);
  fill(control(card, "answer"), answer ?? "");
  for (const cell of card.querySelectorAll("[data-column]")) {
    const change = cells.find(({ column }) => column === JSON.parse(cell.dataset.column));
    if (change) fill(editorOf(cell), change.typed);
    else if (!cell.contains(document.activeElement) && !cell.querySelector("textarea:invalid")) cell.querySelector("textarea")?.remove();
  }
  const changes = [...(answer === undefined ? [] : [`the answer is ${answer}`]), ...cells.map(({ column }) => `${column} is edited`)];
  const state = card.querySelector(".state");
  state.replaceChildren(outcome === "undecided" ? "" : `${outcome[0].toUpperCase()}${outcome.slice(1)}${changes.length ? ": " : ""}${changes.join("; ")}. `);
  if (cells.length && card.dataset.type?.startsWith("choice")) state.append("A key does not follow a choice that you move. ");
  if (outcome !== "undecided") state.append(button("undo", "Undo"));
  for (const box of card.querySelectorAll(":invalid")) state.append(make("span", { className: "refused" }, ` Not taken: ${box.validationMessage}`));
};

// Wires one section's bar to its list, and gives the function that goes to its next undecided row.
const startDesk = (desk, box, review) => {
  const entries = [...box.querySelectorAll("article")];
  const cardsOf = new Map(entries.map((entry) => [entry, [...entry.querySelectorAll(CARD)]]));
  const entriesOf = new Map();
  const isAsked = (card) => "asks" in card.parentElement.dataset;
  for (const [entry, cards] of cardsOf) {
    for (const card of cards) {
      const { id } = card.dataset;
      if (!review.cards.has(id)) review.cards.set(id, card);
      if (isAsked(card)) review.asked.add(id);
      entriesOf.set(id, (entriesOf.get(id) ?? new Set()).add(entry));
    }
  }
  const mark = (entry) => (entry.dataset.decision = cardsOf.get(entry).map((card) => review.outcome(card.dataset.id)).join("\n"));
  entries.forEach(mark);
  const outcomes = ["undecided", "kept", "changed", "dropped"];
  const menu = make("select", { name: "decision", ariaLabel: "Filter by decision" }, new Option("Any decision"), ...outcomes.map((each) => new Option(each)));
  box.querySelector(".filters output")?.before(menu);

  let current = null;
  let savedAs = review.fileName;
  const count = () => {
    const decided = review.decided;
    const left = review.asked.size - decided.filter((id) => review.asked.has(id)).length;
    const tally = outcomes.slice(1).map((each) => [decided.filter((id) => review.outcome(id) === each).length, each]);
    tally.push([decided.filter((id) => !review.get(id).reason?.trim()).length, "with no reason"]);
    desk.querySelector("b").textContent = review.asked.size ? `${left} of ${review.asked.size} left` : "No row needs a decision";
    desk.querySelector("b + span").textContent = tally.filter(([number]) => number).map((pair) => pair.join(" ")).join(", ");
    Object.assign(desk.querySelector("progress"), { max: review.asked.size || 1, value: review.asked.size - left });
    desk.querySelector("[name=next]").disabled = !left;
    desk.querySelector("[name=clear]").disabled = !decided.length;
    desk.querySelector(".notice").hidden = review.isKept;
    const name = review.fileName;
    for (const each of desk.parentElement.querySelectorAll(".command span")) each.textContent = name;
    if (name !== savedAs) desk.querySelector(".saved").hidden = true;
  };
  const showAll = () => box.querySelectorAll(CARD).forEach((card) => showDecision(card, review));
  box.addEventListener("drawn", showAll);
  review.onChange.push((ids) => {
    for (const entry of new Set(ids.flatMap((id) => [...(entriesOf.get(id) ?? [])]))) {
      mark(entry);
      if (entry.isConnected) cardsOf.get(entry).forEach((card) => showDecision(card, review));
    }
    count();
  });
  addEventListener("DOMContentLoaded", () => (showAll(), count()));
  addEventListener("beforeunload", (event) => {
    if (!review.isKept && review.decided.length && review.fileName !== savedAs) event.preventDefault();
  });

  // Through the rows that the filters leave.
  const move = (step, onlyUndecided) => {
    const cards = (lists.get(box)?.found() ?? entries).flatMap((entry) => cardsOf.get(entry));
    const at = cards.indexOf(current);
    const ahead = step < 0 ? cards.slice(0, Math.max(at, 0)).reverse() : [...cards.slice(at + 1), ...(onlyUndecided ? cards.slice(0, at + 1) : [])];
    const card = ahead.find((each) =>
      onlyUndecided ? isAsked(each) && review.outcome(each.dataset.id) === "undecided" : isAsked(each) || !each.closest("details:not([open])"),
    );
    if (!card) return false;
    const entry = card.closest("article");
    lists.get(box)?.reveal(entry);
    card.closest("details")?.setAttribute("open", "");
    card.focus({ preventScroll: true });
    const isInFirstLine = card.offsetTop === cardsOf.get(entry)[0].offsetTop;
    scrollBy(0, (isInFirstLine ? entry : card).getBoundingClientRect().top - desk.offsetHeight - 4);
    return true;
  };
  // Another section may have more rows of this dataset.
  const nextHere = () => move(1, true);
  review.sections.push(nextHere);
  const next = () => [nextHere, ...review.sections].some((go) => go()) || desk.querySelector("[name=save]").focus({ preventScroll: true });

  const update = (card, change) => review.set([card.dataset.id], { ...review.get(card.dataset.id), ...change });
  const settle = (card, verdict) => {
    for (const each of card.querySelectorAll("input, textarea")) each.setCustomValidity("");
    update(card, { verdict, answer: undefined, cells: undefined });
  };
  // Each gives the control that comes next.
  const actions = {
    keep: (card) => (settle(card, "keep"), control(card, "reason")),
    drop: (card) => (settle(card, "drop"), control(card, "reason")),
    undo: (card) => (settle(card), card),
    change(card) {
      const first = control(card, "answer") ?? card.querySelector(".options li:not(.key) button, .options button");
      if (!first) card.querySelector(".record")?.setAttribute("open", "");
      if (!control(card, "answer")) card.querySelector(".state").textContent = first ? "Choose the right answer." : "Edit a cell of the record.";
      return first ?? card.querySelector("[name=edit]");
    },
    edit: (_, target) => editorOf(target.closest("[data-column]")),
    pick(card, target) {
      let answer = JSON.parse(target.closest("li").dataset.answer);
      const isOneOfSeveral = card.dataset.type === "choices" && answer.length === 1;
      if (isOneOfSeveral) {
        const letters = new Set(review.get(card.dataset.id).answer ?? "");
        if (!letters.delete(answer)) letters.add(answer);
        answer = [...letters].sort().join("") || undefined;
      }
      control(card, "answer")?.setCustomValidity("");
      update(card, { verdict: undefined, answer });
      return isOneOfSeveral ? card : control(card, "reason");
    },
  };

  box.addEventListener("focusin", ({ target }) => (current = target.closest(CARD) ?? current));
  box.addEventListener("click", (event) => {
    const card = event.target.closest(CARD);
    // Selecting a choice's text is not choosing it.
    const name = event.target.closest("button")?.name ?? (event.target.closest(".options li") && getSelection().isCollapsed && "pick");
    if (!card || !actions[name]) return;
    card.focus({ preventScroll: true });
    const ahead = actions[name](card, event.target);
    // On a phone, the keyboard would cover the item.
    if (ahead?.name !== "reason" || event.pointerType !== "touch") ahead?.focus();
  });
  box.addEventListener("input", ({ target }) => {
    const card = target.closest(CARD);
    if (!card) return;
    if (target.name === "reason") return update(card, { reason: target.value || undefined });
    const cell = target.closest("[data-column]");
    const column = cell && JSON.parse(cell.dataset.column);
    const change = cell ? { cells: (review.get(card.dataset.id).cells ?? []).filter((each) => each.column !== column) } : { answer: undefined };
    target.setCustomValidity("");
    try {
      const typed = target.value;
      if (!cell && typed.trim()) change.answer = answerFrom(typed, card.dataset.type);
      if (cell && typed !== cellText(cell)) change.cells.push({ column, typed, stated: statedCell(cell, typed) });
    } catch (error) {
      target.setCustomValidity(error.message);
    }
    update(card, { verdict: undefined, ...change });
  });
  box.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const card = target.closest(CARD);
    if (!card || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const act = (name, on) => () => actions[name](card, on)?.focus();
    const picks = [...card.querySelectorAll("[name=pick]")];
    const step = (by) => () => (target.name === "pick" ? picks[picks.indexOf(target) + by]?.focus() : move(by, false));
    const unfold = () => card.querySelectorAll("details").forEach((each) => each.toggleAttribute("open"));
    const toReason = () => control(card, "reason").focus();
    let run;
    if (target.matches("input, textarea")) {
      const onEnter = { reason: next, answer: () => target.validity.valid && toReason() }[target.name];
      const recall = () => {
        const given = review.reasonsBeside(card.dataset.id);
        target.value = given[given.indexOf(target.value) + 1] ?? target.value;
        update(card, { reason: target.value || undefined });
      };
      run = { Enter: onEnter, Escape: () => card.focus(), ArrowUp: target.name === "reason" && recall }[key];
    } else if (/^[1-9]$/.test(key) || (event.shiftKey && /^[a-z]$/i.test(key))) {
      const pick = picks[key - 1] ?? picks.find((each) => each.textContent === key.toUpperCase());
      run = pick && act("pick", pick);
    } else {
      // An item that is taller than the window scrolls first.
      if (key === "ArrowDown" && target === card && card.getBoundingClientRect().bottom > innerHeight) return;
      const keys = { k: act("keep"), d: act("drop"), c: act("change"), u: act("undo"), r: unfold, n: next };
      run = { ...keys, arrowdown: step(1), arrowup: step(-1), escape: () => card.focus(), enter: target === card && toReason }[key.toLowerCase()];
    }
    if (!run) return;
    event.preventDefault();
    // A key that is held down decides one row.
    if (!event.repeat || key.startsWith("Arrow")) run();
  });

  desk.addEventListener("click", ({ target }) => {
    if (target.name === "next") next();
    if (target.name === "clear" && confirm(`Forget the decisions on ${review.decided.length} rows?`)) review.set([...review.cards.keys()], {});
    if (target.name !== "save") return;
    savedAs = review.fileName;
    make("a", { href: URL.createObjectURL(review.sheet), download: savedAs }).click();
    desk.querySelector(".saved").hidden = false;
  });
  desk.hidden = desk.parentElement.querySelector(".keys").hidden = false;
  return next;
};

for (const link of document.querySelectorAll("a.same")) {
  const copy = document.getElementById(link.hash.slice(1)).cloneNode(true);
  copy.removeAttribute("id");
  link.replaceWith(copy);
}
const reviews = new Map();
const desks = [...document.querySelectorAll(".desk")].map((desk) => {
  const { fingerprint, claims } = desk.dataset;
  if (!reviews.has(fingerprint + claims)) reviews.set(fingerprint + claims, new Review(fingerprint, claims));
  const box = desk.parentElement.querySelector(".item").closest(".entries");
  return [desk.parentElement, startDesk(desk, box, reviews.get(fingerprint + claims))];
});
// From anywhere else, `n` goes to the first review that is not above the window.
addEventListener("keydown", (event) => {
  if (event.key !== "n" || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (event.target.matches("input, textarea, select") || document.querySelector(".trial:target")) return;
  desks.find(([section]) => section.getBoundingClientRect().bottom > 0)?.[1]();
});
