// The list of queries: its filters, its order, and the one that is chosen.

const PAGE_SIZE = 100;
const FILTERS = ["system", "segment", "outcome", "search"];
const isStacked = matchMedia("(max-width: 60rem)");

/** For searching: no case or accents, and one form of each letter and digit. */
function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}\u200c\u0640]/gu, "").toLowerCase();
  return bare.replace(/[^ -~]/g, (letter) => report.folding[letter] ?? letter);
}

class QueryList {
  constructor(drilldown) {
    this.drilldown = drilldown;
    this.queries = drilldown.queries.map(([id, text, language], place) => {
      // Without spaces, since Persian writes one word with a space, a half-space or neither.
      const words = folded(`${id}|${text ?? ""}`).replace(/\s/g, "");
      return { place, id, text: text || id, language, words, segments: [] };
    });
    for (const [dimension, segment, places] of drilldown.segments) {
      const name = `${dimension}: ${segment}`;
      byId("segment").append(new Option(`${name} (${count(places.length)})`, name));
      for (const place of places) this.queries[place].segments.push(name);
    }
    this.body = byId("query-table").tBodies[0];
    this.headers = [...byId("query-table").tHead.rows[0].cells];
    this.chosen = null;
    this.isOfQueries = true;
    this.listen();
  }

  /** The worst first, unless it is the wins that were asked for. */
  sortByInterest() {
    const { higher_is_better } = report.metrics[byId("metric").selectedIndex];
    const last = this.headers.at(-1).dataset.key;
    const key = last === "delta" && byId("system").value === report.baseline ? "value" : last;
    const isBestFirst = byId("outcome").value === "w";
    this.order = { key, direction: key === "text" || higher_is_better !== isBestFirst ? 1 : -1 };
  }

  /** The queries that pass the filters, with the chosen system's figures. */
  matches() {
    const { values, deltas, outcomes } = this.drilldown;
    const metric = byId("metric").selectedIndex;
    const system = report.systems.indexOf(byId("system").value);
    const baseline = report.systems.indexOf(report.baseline);
    const [segment, outcome] = [byId("segment").value, byId("outcome").value];
    const terms = folded(byId("search").value).split(/\s+/);
    return this.queries
      .filter((query) => !segment || query.segments.includes(segment))
      .filter((query) => terms.every((term) => query.words.includes(term)))
      .map((query) => ({
        ...query,
        before: values[metric][baseline][query.place],
        value: values[metric][system][query.place],
        delta: deltas[metric][system][query.place],
        outcome: outcomes[metric][system][query.place],
      }))
      .filter((row) => !outcome || row.outcome === outcome);
  }

  /** Shows the wanted query if it passes the filters. Else the first that does, unless no other will do. */
  update(wantedId, isExact = false) {
    if (!this.order?.isChosen) this.sortByInterest();
    const { key, direction } = this.order;
    markSorted(this.headers.find((header) => header.dataset.key === key), direction);
    this.rows = this.matches().sort(ordering((row) => row[key], direction));
    byId("found").textContent = `${count(this.rows.length)} of ${count(this.drilldown.nQueries)} queries`;
    this.body.replaceChildren();
    this.extend(PAGE_SIZE);
    const found = this.rows.findIndex((row) => row.id === wantedId);
    const at = isExact ? found : Math.max(0, found);
    this.unknownId = at < 0 ? wantedId : null;
    this.choose(at);
    this.reveal(at);
    byId("deltas")?.parentNode.toggleAttribute("hidden", byId("system").value === report.baseline);
    byId("deltas-caption")?.replaceChildren(
      `Each bar is one query's change in ${byId("metric").value}, for `,
      isolated(byId("system").value),
      " against ",
      isolated(report.baseline),
      this.rows.length > MAX_BARS ? `, for ${MAX_BARS} evenly spaced from least to greatest` : "",
      ". Choose a bar to see why.",
    );
    this.chart?.refresh();
  }

  /** Rows are drawn a page at a time, since thousands would make every keystroke slow. */
  extend(length) {
    const figures = this.headers.slice(1).map((header) => header.dataset.key);
    for (const row of this.rows.slice(this.body.rows.length, length)) {
      const button = element("button", { type: "button", tabindex: -1, dir: "auto" }, row.text);
      const cells = figures.map((key) =>
        key === "delta"
          ? element("td", { class: `toned ${TONES[row.outcome] ?? "flat"}` }, signed(row.delta))
          : element("td", {}, number(row[key])),
      );
      this.body.append(element("tr", {}, element("td", { class: "words" }, button), cells));
    }
    byId("more").hidden = this.body.rows.length === this.rows.length;
  }

  choose(at) {
    this.extend(at + 1);
    this.chosen = this.rows[at];
    const before = this.body.querySelector("[aria-current]");
    before?.removeAttribute("aria-current");
    before?.setAttribute("tabindex", -1);
    // Only the chosen row is a tab stop, so that Tab leaves the list in one step.
    const button = this.body.rows[at]?.querySelector("button");
    button?.setAttribute("aria-current", true);
    button?.setAttribute("tabindex", 0);
    showDetail(this.chosen, byId("system").value, byId("metric").value, this.unknownId);
    this.chart?.view?.signal("chosen", this.chosen?.place ?? -1).runAsync();
    return button;
  }

  /** Scrolls the list, and not the page. */
  reveal(at) {
    const row = this.body.rows[at];
    if (row) row.closest(".frame").scrollTop = row.offsetTop - 3 * row.offsetHeight;
  }

  pick(at, { isSmallStep, ...focusing } = {}) {
    if (!this.rows[at]) return;
    this.unknownId = null;
    this.choose(at).focus(focusing);
    address.remember({ section: "queries", isSmallStep });
    if (isStacked.matches && !isSmallStep) byId("detail").scrollIntoView();
  }

  write(parameters) {
    for (const id of FILTERS) if (byId(id).value) parameters.set(id, byId(id).value);
    if (this.order.isChosen) parameters.set("order", (this.order.direction < 0 ? "-" : "") + this.order.key);
    if (this.chosen || this.unknownId) parameters.set("query", this.chosen?.id ?? this.unknownId);
  }

  read(parameters) {
    for (const id of FILTERS) {
      byId(id).value = parameters.get(id) ?? "";
      if (byId(id).selectedIndex < 0) byId(id).selectedIndex = 0;
    }
    const [, sign, key] = /^(-?)(.*)$/s.exec(parameters.get("order") ?? "");
    const isChosen = this.headers.some((header) => header.dataset.key === key);
    this.order = { key, direction: sign ? -1 : 1, isChosen };
    this.update(parameters.get("query"), parameters.has("query"));
  }

  listen() {
    byId("metric").addEventListener("input", () => this.update(this.chosen?.id));
    for (const id of FILTERS) {
      byId(id).addEventListener("input", () => {
        if (id === "outcome") this.order.isChosen = false;
        this.update(id === "system" ? this.chosen?.id : undefined);
        address.remember({ section: "queries", step: id === "search" && id });
      });
    }
    for (const header of this.headers) {
      header.addEventListener("click", () => {
        const { key } = header.dataset;
        this.order = { key, direction: key === this.order.key ? -this.order.direction : 1, isChosen: true };
        this.update();
        address.remember({ section: "queries" });
      });
    }
    this.body.addEventListener("click", (e) => this.pick(e.target.closest("tr")?.sectionRowIndex));
    this.body.addEventListener("keydown", (event) => {
      const at = this.rows.indexOf(this.chosen);
      const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      this.pick(next, { isSmallStep: true });
    });
    byId("more").addEventListener("click", () => this.extend(this.body.rows.length + PAGE_SIZE));
    byId("detail").addEventListener("pointerover", markTwins);
    if (byId("deltas")) this.chart = this.startChart();
  }

  startChart() {
    const specify = () => {
      const known = this.rows.filter((row) => row.delta != null);
      known.sort(ordering((row) => row.delta, 1));
      return deltaChart(thinned(known), this.chosen?.place ?? -1);
    };
    const onClick = (_, item) => {
      const at = this.rows.findIndex((row) => row.place === item?.datum?.place);
      this.pick(at, { preventScroll: true });
      this.reveal(at);
    };
    return new Chart(byId("deltas"), specify, (view) => view.addEventListener("click", onClick));
  }
}
