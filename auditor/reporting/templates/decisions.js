// What a reader has decided about one dataset: kept in the browser, and written as a sheet.
// A decision is {verdict: "keep" or "drop"}, or has a new `answer`, new `cells` or both. Any may have a `reason`.
const outcomeOf = (decision, key) => {
  if (decision.verdict) return decision.verdict === "keep" ? "kept" : "dropped";
  if (decision.cells?.length) return "changed";
  return decision.answer === undefined ? "undecided" : decision.answer === key ? "kept" : "changed";
};

// Between double quotes, `audit correct` takes a text as it is, even "keep". A workbook reads `_x` as an escape.
const quoted = (text) => JSON.stringify(text).replaceAll("_x", "\\u005fx");
const answerCell = (answer, type) =>
  ["choice", "choices", "boolean"].includes(type) || (type === "number" && /^-?\d+(\.\d+)?$/.test(answer))
    ? answer
    : quoted(answer);

class Review {
  // By id: the first card of each row on the page, the rows to decide on, and the decisions.
  cards = new Map();
  asked = new Set();
  #decisions = new Map();
  // Whether the browser keeps the decisions.
  isKept = true;
  onChange = [];
  // For each section of the page, the function that goes to its next undecided row.
  sections = [];

  constructor(fingerprint, claims) {
    this.fingerprint = fingerprint;
    // One entry a row, so that two tabs never overwrite each other's rows.
    this.prefix = `auditor-review-1:${fingerprint}:${claims}:`;
    this.#store(() => {
      localStorage.setItem(this.prefix, "");
      localStorage.removeItem(this.prefix);
      for (const name of Object.keys(localStorage)) this.#read(name);
    });
    addEventListener("storage", ({ key }) => {
      if (key && this.#read(key)) this.#tell([key.slice(this.prefix.length)]);
    });
  }

  #store(action) {
    try {
      action();
    } catch {
      this.isKept = false;
    }
  }

  #read(name) {
    if (!name.startsWith(this.prefix) || name === this.prefix) return false;
    this.#decisions.set(name.slice(this.prefix.length), JSON.parse(localStorage.getItem(name)) ?? {});
    return true;
  }

  #tell(ids) {
    for (const listener of this.onChange) listener(ids);
  }

  get(id) {
    return this.#decisions.get(id) ?? {};
  }

  outcome(id) {
    return outcomeOf(this.get(id), this.cards.get(id).dataset.key);
  }

  set(ids, decision) {
    for (const id of ids) {
      const text = JSON.stringify(decision);
      // The latest comes last.
      this.#decisions.delete(id);
      this.#decisions.set(id, decision);
      this.#store(() => (text === "{}" ? localStorage.removeItem(this.prefix + id) : localStorage.setItem(this.prefix + id, text)));
    }
    this.#tell(ids);
  }

  // Those given for other rows, the latest first.
  reasonsBeside(id) {
    const given = [...this.#decisions].reverse().map(([other, { reason }]) => other !== id && reason);
    return [...new Set(given.filter(Boolean))];
  }

  // Another page may have decided on other rows. What this one does not show stays out of its sheet.
  get decided() {
    return [...this.#decisions.keys()].filter((id) => this.cards.has(id) && this.outcome(id) !== "undecided").sort();
  }

  // Named by its content, since a browser that saves one name twice leaves the older file under it.
  get fileName() {
    const decided = this.decided;
    const state = JSON.stringify([this.prefix, decided.map((id) => [id, this.get(id)])]);
    return `review-${decided.length}-${crc32(utf8(state)).toString(16).padStart(8, "0")}.xlsx`;
  }

  // Undecided rows are there too, with an empty decision, to finish in a spreadsheet.
  get sheet() {
    const rows = [["id", "decision", "reason", "field", "key", "question", "fingerprint"]];
    // `audit correct` takes one apostrophe off what looks like a guarded formula.
    const guarded = (text) => text.replace(/^\s*(?='+[=+\-@])/, "'");
    for (const [id, card] of this.cards) {
      const { verdict, answer, cells = [], reason = "" } = this.get(id);
      const changes = verdict ? [["", verdict]] : cells.map(({ column, stated }) => [column, stated]);
      if (answer !== undefined) changes.unshift(["", answerCell(answer, card.dataset.type)]);
      if (!changes.length && this.asked.has(id)) changes.push(["", ""]);
      const about = [card.dataset.key, card.dataset.summary];
      for (const [column, stated] of changes) {
        const own = [JSON.parse(id), stated, reason, column].map(guarded);
        rows.push([...own, ...about.map((text) => text.slice(0, 200)), this.fingerprint]);
      }
    }
    return workbook(rows, [28, 14, 50, 12, 12, 80, 20]);
  }
}
