// One query's results: the baseline's and the system's side by side.

const docs = new Map(report.drilldown?.docs.map(([id, ...texts]) => [id, texts]));
const PREFERENCES = {
  win: "prefers the system",
  loss: "prefers the baseline",
  tie: "calls it a tie",
  inconsistent: "changed its answer with the order",
};
const TOP_GRADE = 3;

function gradeChip(grade) {
  let kind = "";
  if (grade == null) kind = "unlabelled";
  else if (grade >= report.threshold) kind = grade >= TOP_GRADE ? "best" : "relevant";
  else if (grade > 0) kind = "partial";
  const label = grade == null ? "no grade" : `grade ${grade}`;
  const attributes = { class: `grade ${kind}`, role: "img", "aria-label": label, title: label };
  return element("span", attributes, String(grade ?? "-"));
}

/** How a result's place differs in the other list. Only a relevant one's move has a colour. */
function movement(rank, otherRank, isBaseline, grade) {
  if (rank === otherRank || (isBaseline && otherRank)) return null;
  const hasRisen = !isBaseline && (!otherRank || rank < otherRank);
  let words = isBaseline ? "✕ dropped" : "+ new";
  if (otherRank) words = `${hasRisen ? "↑" : "↓"} from ${otherRank}`;
  const tone = grade != null && grade >= report.threshold ? (hasRisen ? "good" : "bad") : "flat";
  return element("span", { class: `toned ${tone}` }, words);
}

const reasonLine = (reason) => reason && element("p", { class: "reason", dir: "auto" }, reason);

function voteChip([judge, answer, reason]) {
  const grade = element("b", {}, String(answer).replaceAll("_", " "));
  return element("div", { class: "vote" }, isolated(judge), " ", grade, reasonLine(reason));
}

function howCombined(grade, votes) {
  const given = votes.map(([, vote]) => vote).filter(Number.isFinite);
  const nFor = (one) => given.filter((vote) => vote === one).length;
  if (report.aggregate === "calibrated") {
    return "The grade is calibrated: it is what people tended to give where the judges voted like this.";
  }
  if (report.aggregate !== "majority") return `The grade is the ${report.aggregate} of the votes.`;
  if (given.some((vote) => vote !== grade && nFor(vote) >= nFor(grade))) {
    return "The votes are tied, so the grade is the tied one nearest to their mean, or else the lower one.";
  }
  return "The grade is the one with the most votes.";
}

function resultItem([id, grade, source, votes], rank, move) {
  const [title, text, fields] = docs.get(id) ?? [];
  const label = element("span", {}, source ? `${source} label` : "unlabelled");
  return element(
    "li",
    { class: "result", "data-doc": id },
    element("small", {}, String(rank)),
    gradeChip(grade),
    element(
      "div",
      {},
      title && element("p", { class: "title", dir: "auto" }, title),
      text && element("details", {}, element("summary", { dir: "auto" }, text)),
      fields && element("p", { class: "fields", dir: "auto" }, fields),
      element("p", { class: "about" }, isolated(id), label, move),
      votes.length && element("div", { class: "votes" }, votes.map(voteChip)),
      source === "judge" && votes.some(([, vote]) => vote !== grade) && element("p", { class: "fields" }, howCombined(grade, votes)),
    ),
  );
}

/** What a Python eval's task returned for a case, with the last run's output if that differs. */
function caseOutput([expected, output, error, before]) {
  const texts = { expected, "earlier output": before, output, error };
  const parts = Object.entries(texts).filter(([, text]) => text != null);
  return parts.map(([name, text]) =>
    element("div", { class: "vote" }, element("b", {}, name), reasonLine(text)),
  );
}

function resultList(detail, system, other, value) {
  const [list, otherList] = [system, other].map((s) => detail.lists[report.systems.indexOf(s)]);
  const isBaseline = system === report.baseline;
  const items = list?.map((place, at) => {
    const pair = detail.pairs[place];
    const move = otherList && !report.answering.includes(other) && movement(at + 1, otherList.indexOf(place) + 1, isBaseline, pair[1]);
    return resultItem(pair, at + 1, move);
  });
  const grades = (list ?? []).map((place) => detail.pairs[place][1]);
  const absence = list ? "No results." : "The engine failed on this query, so it is left out.";
  const trial = detail.cases?.[system];
  const isBareRanking = items?.length && trial?.[1]?.startsWith("[");
  const role = isBaseline && other !== system && element("small", {}, "baseline");
  return element(
    "div",
    {},
    element("h4", {}, isolated(system), role, element("span", {}, number(value))),
    element("div", { class: "strip", "aria-hidden": true }, grades.map(gradeChip)),
    trial && !isBareRanking && element("div", { class: "outputs" }, caseOutput(trial)),
    items?.length ? element("ol", {}, items) : !trial && element("p", { class: "note" }, absence),
  );
}

function preferenceNote([, judge, outcome, status, ...reasons]) {
  const answer = PREFERENCES[outcome] ?? `gave no answer (${status.replaceAll("_", " ")})`;
  const finding = element("b", {}, "Pairwise judge ", isolated(judge), ` ${answer}.`);
  return element("div", { class: "preference" }, finding, [...new Set(reasons)].map(reasonLine));
}

function showDetail(row, system, metric, unknownId) {
  const panel = byId("detail");
  panel.scrollTop = 0;
  const absence = unknownId ? ["No query here has the id ", isolated(unknownId), "."] : "No query matches.";
  if (!row) return panel.replaceChildren(element("p", { class: "note" }, absence));

  const change = element("b", { class: `toned ${TONES[row.outcome]}` }, signed(row.delta));
  panel.replaceChildren(
    element("h3", {}, element("bdi", { lang: row.language }, row.text)),
    element(
      "p",
      { class: "facts" },
      row.delta != null && element("span", {}, change, ` ${metric}`),
      element("span", {}, "id: ", isolated(row.id)),
      row.segments.map((name) => element("span", {}, name)),
    ),
  );
  const detail = report.drilldown.details[row.place];
  if (!detail) {
    const words = "Its results were left out to keep this file small. See rankmart__results.";
    return panel.append(element("p", { class: "note" }, words));
  }
  const sides = [resultList(detail, system, report.baseline, row.value)];
  if (system !== report.baseline) {
    sides.unshift(resultList(detail, report.baseline, system, row.before));
  }
  const preferences = detail.preferences.filter(([name]) => name === system).map(preferenceNote);
  panel.append(...preferences, element("div", { class: "sides" }, sides), ...listNotes(detail, metric));
}

function listNotes({ lists, missed }, metric) {
  const notes = [];
  if (lists.some((list) => list?.length >= report.poolDepth)) {
    const { k } = report.metrics.find((each) => each.metric === metric);
    const deeper = k && k <= report.poolDepth ? "" : ` ${metric} may count results below that.`;
    notes.push(element("p", { class: "note" }, `Lists are cut at rank ${report.poolDepth}.${deeper}`));
  }
  if (missed) {
    const [n, best] = missed;
    const chips = best.map(([grade, id]) => element("span", { class: "vote" }, isolated(id), " ", element("b", {}, String(grade))));
    const words = `Relevant, and in no system's top ${report.poolDepth} (${count(n)}):`;
    notes.push(element("div", { class: "votes missed" }, words, chips));
  }
  return notes;
}

/** Lights up the same document in both lists. */
function markTwins(event) {
  const id = event.target.closest(".result")?.dataset.doc;
  for (const result of byId("detail").querySelectorAll(".result")) {
    result.classList.toggle("twin", result.dataset.doc === id);
  }
}
