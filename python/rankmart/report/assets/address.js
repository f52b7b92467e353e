// The address holds the whole view, as #section?name=value, so that it can be sent and gone back to.

const address = {
  section: "",
  // Each has write(parameters) and read(parameters).
  parts: [],

  /** A step that is not worth going back to, such as a keystroke, replaces the last. */
  remember({ section = this.section, isSmallStep = false } = {}) {
    this.section = section;
    const parameters = new URLSearchParams();
    for (const part of this.parts) part.write(parameters);
    const hash = `#${section}?${parameters}`;
    if (hash !== location.hash) history[isSmallStep ? "replaceState" : "pushState"](null, "", hash);
  },

  follow() {
    const [section, ...query] = location.hash.slice(1).split("?");
    const parameters = new URLSearchParams(query.join("?"));
    this.section = section;
    for (const part of this.parts) part.read(parameters);
    byId(section)?.scrollIntoView();
  },

  start() {
    addEventListener("popstate", () => this.follow());
    addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='#']");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      // A link to a section keeps the view. One to queries says which, and keeps the metric and theme.
      const [section, query] = link.hash.slice(1).split("?");
      if (query) {
        const kept = new URLSearchParams();
        for (const part of this.parts.filter((each) => !each.isOfQueries)) part.write(kept);
        const wanted = new URLSearchParams({ ...Object.fromEntries(kept), ...Object.fromEntries(new URLSearchParams(query)) });
        for (const part of this.parts) part.read(wanted);
      }
      this.remember({ section });
      byId(section).scrollIntoView();
      const target = query ? byId("query-table").querySelector("[aria-current]") : byId(section);
      if (!query) target.tabIndex = -1;
      target?.focus({ preventScroll: true });
    });
    this.follow();
  },
};
