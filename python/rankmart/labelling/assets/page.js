// Users' text only ever enters the page as text nodes.

const $ = (id) => document.getElementById(id);
const { name, key, gradeMap, undoKey, noteKey, tasks } = JSON.parse($("data").textContent);
const gradeButtons = [...$("grades").children];
const main = document.querySelector("main");
// Nobody can read a result in less time, so a second tap within it is a slip.
const DOUBLE_TAP_MS = 400;

// Each rater's work has its own entry in the browser's storage.
const storagePrefix = `rankmart-labels-${key}-`;
const storageKey = (rater) => storagePrefix + rater.normalize("NFKC").toLowerCase();
// grades and notes are by a task's place. undo holds each place with the grade that it had before.
// saved holds the grades and notes as they were in the last file that was saved.
const fresh = (rater) => ({ rater, at: 0, grades: {}, notes: {}, undo: [], saved: { grades: {}, notes: {} } });
// This is null until someone has said who they are.
let work = null;
let lastTap = -Infinity;

function complain(text) {
  $("problem").textContent = text;
  $("problem").hidden = !text;
}

function withStorage(action) {
  try {
    return action();
  } catch {
    complain("This browser cannot keep your work. Save the file before you close the tab.");
  }
}

const keep = () => withStorage(() => localStorage.setItem(storageKey(work.rater), JSON.stringify(work)));
const kept = (entry) => withStorage(() => JSON.parse(localStorage.getItem(entry)));
const nGraded = (own) => Object.keys(own.grades).length;

/** A reload of the tab stays with the rater. A new tab asks again, as it may be someone else's. */
function signIn(rater) {
  complain("");
  withStorage(() => sessionStorage.setItem(storagePrefix, rater));
  work = rater ? (kept(storageKey(rater)) ?? fresh(rater)) : null;
  show();
  (work ? main : $("rater")).focus();
}

function start() {
  const rater = $("rater").value.trim().replace(/\s+/g, " ");
  if (rater) return signIn(rater);
  complain("Write your name first, so that your grades can be told from other people's.");
  $("rater").focus();
}

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const paragraph = (className, text) => node("p", { className, dir: directionOf(text) }, text);

function field([label, value]) {
  if (label === "title" || label === "text") return paragraph(label, value);
  return node("p", {}, node("small", {}, node("bdi", {}, label), ": "), node("bdi", { dir: directionOf(value) }, value));
}

function showWelcome() {
  const entries = withStorage(() => Object.keys(localStorage)) ?? [];
  const earlier = entries.filter((entry) => entry.startsWith(storagePrefix)).sort().map(kept).filter(nGraded);
  const resume = (own) => {
    const words = ["Go on as ", node("bdi", {}, own.rater), `, with ${nGraded(own)} done`];
    return node("button", { type: "button", onclick: () => signIn(own.rater) }, ...words);
  };
  $("known").replaceChildren(...earlier.map(resume));
  $("rater").value = "";
}

function showWhetherSaved() {
  const differs = (part, at) => (work[part][at] ?? "") !== (work.saved[part][at] ?? "");
  const nUnsaved = tasks.filter((_, at) => differs("grades", at) || differs("notes", at)).length;
  let words = work.saved.file ? `Saved as ${work.saved.file}, among your downloads.` : "Nothing to save yet.";
  if (nUnsaved) words = `${nUnsaved} ${nUnsaved === 1 ? "answer is" : "answers are"} not in a saved file yet.`;
  $("saved").textContent = words;
  $("saved").classList.toggle("is-unsaved", nUnsaved > 0);
  $("save").classList.toggle("is-due", nUnsaved > 0 && work.at === tasks.length);
  document.title = `${nUnsaved ? "Not saved: " : ""}Grade search results`;
}

function show() {
  const task = work && tasks[work.at];
  $("welcome").hidden = Boolean(work);
  for (const part of [$("controls"), $("restart"), document.querySelector("footer")]) part.hidden = !work;
  $("search").hidden = $("task").hidden = !task;
  $("done").hidden = !work || Boolean(task);
  if (!work) return showWelcome();
  $("who").textContent = work.rater;
  $("count").textContent = `${nGraded(work)} of ${tasks.length} done`;
  Object.assign($("progress"), { max: tasks.length, value: nGraded(work) });
  showWhetherSaved();
  $("back").disabled = work.at === 0;
  $("next").disabled = !task;
  $("undo").disabled = work.undo.length === 0;
  for (const button of gradeButtons) {
    button.disabled = !task;
    button.setAttribute("aria-pressed", button.value === work.grades[work.at]);
  }
  if (!task) return;
  const fields = Object.entries(task.fields);
  const query = task.query_text ?? task.query_id;
  Object.assign($("query"), { textContent: query, dir: directionOf(query) });
  $("result").replaceChildren(
    ...(task.image ? [node("img", { src: task.image, alt: "The result's picture" })] : []),
    ...(fields.length ? fields : [["id", task.doc_id]]).map(field),
  );
  $("note").value = work.notes[work.at] ?? "";
}

/** Past the last task comes the first that has no answer, and the end only if there is none. */
function go(place) {
  const firstOpen = tasks.findIndex((_, at) => !(at in work.grades));
  work.at = place < tasks.length || firstOpen < 0 ? Math.max(0, Math.min(place, tasks.length)) : firstOpen;
  keep();
  show();
  // With the focus here, Space and the arrows scroll the result, and press no button again.
  main.focus();
  main.scrollTop = 0;
}

function grade(value) {
  if (work.at === tasks.length) return;
  work.undo.push([work.at, work.grades[work.at] ?? null]);
  work.grades[work.at] = value;
  const open = tasks.findIndex((_, at) => at > work.at && !(at in work.grades));
  go(open < 0 ? tasks.length : open);
}

function undo() {
  if (!work.undo.length) return;
  const [place, before] = work.undo.pop();
  if (before === null) delete work.grades[place];
  else work.grades[place] = before;
  go(place);
}

function save() {
  complain("");
  const rows = tasks.map((task, at) => ({
    query_id: task.query_id,
    doc_id: task.doc_id,
    searched_for: task.query_text ?? "",
    grade: work.grades[at] ?? null,
    rater: work.rater,
    note: work.notes[at] ?? "",
    ...(task.draw && { draw: task.draw }),
    ...(gradeMap && { scale: gradeMap }),
  }));
  const content = new Blob([JSON.stringify(rows, null, 1)], { type: "application/json" });
  const file = `${name}-${work.rater.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.json`;
  node("a", { href: URL.createObjectURL(content), download: file, target: "_self" }).click();
  work.saved = structuredClone({ file, grades: work.grades, notes: work.notes });
  keep();
  showWhetherSaved();
  main.focus();
}

const ACTIONS = new Map([
  ["؟", () => grade("?")],
  [undoKey, undo],
  [noteKey, () => $("note").focus()],
  ["arrowleft", () => go(work.at - 1)],
  ["arrowright", () => go(work.at + 1)],
  ...gradeButtons.map((button) => [button.dataset.key, () => grade(button.value)]),
]);

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.target === $("rater") && event.key === "Enter") return start();
  if (event.target === $("note") && ["Enter", "Escape"].includes(event.key)) return main.focus();
  if (!work || event.target instanceof HTMLInputElement) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard too, for layouts with other digits and letters.
  const place = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const typed = event.key.toLowerCase();
  const action = ACTIONS.get(/^[\x00-\x7f]+$|؟/.test(typed) && !event.code.startsWith("Digit") ? typed : place);
  if (!action) return;
  event.preventDefault();
  action();
});

for (const button of gradeButtons) {
  button.onclick = (event) => {
    if (event.timeStamp - lastTap < DOUBLE_TAP_MS) return main.focus();
    lastTap = event.timeStamp;
    grade(button.value);
  };
}
$("start").onclick = start;
$("switch").onclick = () => signIn("");
$("back").onclick = ACTIONS.get("arrowleft");
$("next").onclick = ACTIONS.get("arrowright");
$("undo").onclick = undo;
$("save").onclick = save;
$("restart").onclick = () => {
  if (!confirm("Remove all your grades and notes from this page? Files that you saved stay.")) return;
  work = fresh(work.rater);
  go(0);
};
$("note").oninput = () => {
  work.notes[work.at] = $("note").value;
  keep();
  showWhetherSaved();
};
// The same rater has graded in another tab.
addEventListener("storage", (event) => {
  if (!work || event.key !== storageKey(work.rater)) return;
  work = kept(event.key) ?? work;
  show();
});
for (const part of document.querySelectorAll(".guidelines > *")) part.dir = directionOf(part.textContent);
signIn(withStorage(() => sessionStorage.getItem(storagePrefix)) ?? "");
