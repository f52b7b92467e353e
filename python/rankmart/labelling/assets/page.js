// Users' text only ever enters the page as text nodes.

const $ = (id) => document.getElementById(id);
const { name, key, tasks } = JSON.parse($("data").textContent);
const storageKey = `rankmart-labels-${key}`;
const gradeButtons = [...$("grades").children];

// grades and notes are by a task's place. undo holds each place with the grade that it had before.
const fresh = () => ({ rater: "", at: 0, grades: {}, notes: {}, undo: [] });
let work = fresh();

function complain(text) {
  $("problem").textContent = text;
  $("problem").hidden = !text;
}

function withStorage(action) {
  try {
    action();
  } catch {
    complain("This browser cannot keep your work. Save the file before you close the tab.");
  }
}

const keep = () => withStorage(() => localStorage.setItem(storageKey, JSON.stringify(work)));

function restore() {
  withStorage(() => (work = JSON.parse(localStorage.getItem(storageKey)) ?? fresh()));
  $("rater").value = work.rater;
  show();
}

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function field([label, value]) {
  if (label === "title" || label === "text") return node("p", { className: label, dir: "auto" }, value);
  return node("p", {}, node("small", {}, node("bdi", {}, label), ": "), node("bdi", {}, value));
}

function show() {
  const task = tasks[work.at];
  const nDone = Object.keys(work.grades).length;
  $("count").textContent = `${nDone} of ${tasks.length} done`;
  Object.assign($("progress"), { max: tasks.length, value: nDone });
  $("task").hidden = !task;
  $("done").hidden = Boolean(task);
  $("save").classList.toggle("is-due", !task);
  $("back").disabled = work.at === 0;
  $("next").disabled = !task;
  $("undo").disabled = work.undo.length === 0;
  for (const button of gradeButtons) {
    button.disabled = !task;
    button.setAttribute("aria-pressed", button.value === work.grades[work.at]);
  }
  if (!task) return;
  const fields = Object.entries(task.fields);
  $("query").textContent = task.query_text ?? task.query_id;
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
  document.querySelector("main").scrollTop = 0;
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
  const rater = work.rater.trim();
  complain(rater ? "" : "Write your name at the top first, so that your grades can be told from others'.");
  if (!rater) return $("rater").focus();
  const rows = tasks.map((task, at) => ({
    query_id: task.query_id,
    doc_id: task.doc_id,
    searched_for: task.query_text ?? "",
    grade: work.grades[at] ?? null,
    rater,
    note: work.notes[at] ?? "",
    ...(task.draw && { draw: task.draw }),
  }));
  const file = new Blob([JSON.stringify(rows, null, 1)], { type: "application/json" });
  const download = `${name}-${rater.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.json`;
  node("a", { href: URL.createObjectURL(file), download }).click();
}

const ACTIONS = {
  "?": () => grade("?"),
  "؟": () => grade("?"),
  u: undo,
  n: () => $("note").focus(),
  arrowleft: () => go(work.at - 1),
  arrowright: () => go(work.at + 1),
};

document.addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement) {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) event.target.blur();
    return;
  }
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard too, for layouts with other digits and letters.
  const place = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const typed = event.key.toLowerCase();
  const pressed = /^[\x00-\x7f]+$|؟/.test(typed) && !event.code.startsWith("Digit") ? typed : place;
  const action = /^[0-3]$/.test(pressed) ? () => grade(pressed) : ACTIONS[pressed];
  if (!action) return;
  event.preventDefault();
  action();
});

for (const button of gradeButtons) button.onclick = () => grade(button.value);
$("back").onclick = ACTIONS.arrowleft;
$("next").onclick = ACTIONS.arrowright;
$("undo").onclick = undo;
$("save").onclick = save;
$("restart").onclick = () => {
  if (!confirm("Remove every grade and note from this page? Files that you saved stay.")) return;
  work = fresh();
  keep();
  restore();
};
$("rater").oninput = () => {
  work.rater = $("rater").value;
  keep();
};
$("note").oninput = () => {
  work.notes[work.at] = $("note").value;
  keep();
};
// Another tab of this page has written.
addEventListener("storage", (event) => event.key === storageKey && restore());
restore();
