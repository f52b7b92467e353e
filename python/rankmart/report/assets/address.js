// The address holds the whole view, as #section?name=value, so that it can be sent and gone back to.

const address = {
  section: "",
  // Each has write(parameters) and read(parameters).
  parts: [],
  lastStep: null,

  /**
   * A small step is not worth going back to, and replaces the last. Steps of one name in a row,
   * such as the keystrokes of a search, count as one.
   */
  remember({ section = this.section, isSmallStep = false, step = null } = {}) {
    const isSameStep = step && step === this.lastStep;
    this.section = section;
    if (!isSmallStep) this.lastStep = step;
    // A page in a notebook's frame has no address of its own.
    if (location.protocol === "about:") return;
    const parameters = new URLSearchParams();
    for (const part of this.parts) part.write(parameters);
    const hash = `#${section}?${parameters}`;
    if (hash !== location.hash) history[isSmallStep || isSameStep ? "replaceState" : "pushState"](null, "", hash);
  },

  follow(parts) {
    const [section, ...query] = location.hash.slice(1).split("?");
    const parameters = new URLSearchParams(query.join("?"));
    Object.assign(this, { section, lastStep: null });
    for (const part of parts) part.read(parameters);
    byId(section)?.scrollIntoView();
  },

  /** The section in view is the last that starts above a line. Near the end, that line moves down. */
  followScrolling() {
    const below = document.documentElement.scrollHeight - scrollY - innerHeight;
    const line = scrollY ? Math.max(innerHeight / 4, innerHeight - below - 100) : 100;
    const sections = [...document.querySelectorAll("main > section")];
    const [here, inView] = [byId(this.section), sections.findLast((s) => s.getBoundingClientRect().top <= line)];
    // A section that a link led to stays, even if the page ends too soon to bring it to the top.
    const top = here?.getBoundingClientRect().top;
    if (inView && inView !== here && !(top >= 0 && top <= line)) this.remember({ section: inView.id, isSmallStep: true });
  },

  start() {
    addEventListener("popstate", () => {
      // The theme is the reader's choice for the whole visit, so going back leaves it alone.
      this.follow(this.parts.filter((part) => !part.isPreference));
      this.remember({ isSmallStep: true });
    });
    let timer;
    addEventListener("scroll", () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.followScrolling(), 150);
    });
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
    this.follow(this.parts);
  },
};
