// Deriving line by line, in symbols or on fresh numbers. The server keeps nothing between requests.

import { fault, freshSeed, mode, name, path, showSetting } from "./lesson.js";
import {
  ask, button, byId, counterexample, element, following, formula, guarded,
  recall, remember, request, typeset, verdict,
} from "./page.js";

const REFUSALS = {
  wrong: ["refuted", "Not so."],
  leap: ["doubtful", "A leap."],
  repeat: ["given", "Nothing new."],
  conditional: ["doubtful", "Not always."],
  undecided: ["unchecked", "Undecided."],
  unreadable: ["unchecked", "Not read."],
};
const NEEDS = { needed: "needed", spare: "not needed", unknown: "may be needed" };
const SCRIPTS = ["ᵀ", "⁻¹", "²"];
const GREEK = {
  lambda: "λ", eta: "η", alpha: "α", beta: "β", sigma: "σ", varepsilon: "ε", Gamma: "Γ", ell: "ℓ",
};

const input = byId("line");
const storedAs = `${mode}/${name}`;
const blank = () => ({ seed: mode === "numbers" ? freshSeed() : null, lines: [] });
let progress = recall(storedAs) ?? blank();
let hintsShown = 0;

const work = (count = progress.lines.length) => ({
  seed: progress.seed,
  lines: progress.lines.slice(0, count).map((line) => line.typed),
});

async function open() {
  const lesson = await ask(progress.seed === null ? path : `${path}?seed=${progress.seed}`);
  showSetting(lesson);
  byId("task").replaceChildren(typeset(lesson.task));
  byId("goal").replaceChildren(typeset(lesson.goal));
  const letters = lesson.names.map((spelt) => GREEK[spelt.match(/^\\(\w+)/)?.[1]]).filter(Boolean);
  const keys = [...new Set(letters), ...SCRIPTS, "‖", "∇", "≤", "≥"];
  const key = (sign) => button(SCRIPTS.includes(sign) ? "button.script" : "button", sign, () => insert(sign));
  byId("keys").replaceChildren(...keys.map(key));
  showLines();
}

function showLines() {
  const { lines } = progress;
  const finished = lines.at(-1)?.outcome === "goal";
  const tested = lines.filter((line) => !line.proved).length;
  remember(storedAs, progress);
  hintsShown = 0;
  byId("lines").replaceChildren(...lines.map(row));
  byId("next").hidden = finished;
  byId("finished").hidden = !finished;
  byId("tally").textContent = tested ? `Tested, not proved: ${tested} of your lines.` : "Every line is proved.";
  byId("undo").disabled = byId("copy").disabled = !lines.length;
  byId("hint").textContent = "Hint";
  byId("hint").disabled = false;
  for (const id of ["feedback", "hints"]) byId(id).replaceChildren();
  preview();
}

function row(line, at) {
  const kind = line.proved ? "proved" : "tested";
  const why = button("button.quiet", "Why?", guarded(async () => {
    const shown = item.querySelector(".note");
    if (shown) shown.remove();
    else item.append(explanation(await ask(`${path}/why`, work(at + 1))));
    why.ariaExpanded = !shown;
  }));
  why.ariaExpanded = false;
  const item = element("li", element("div.row", formula(line.line), verdict(kind, kind), why));
  return item;
}

function explanation({ reason, grounds, givens }) {
  return element(
    "div.note",
    reason.text && typeset(reason, "p"),
    typeset(grounds, "p.aside"),
    givens.length && element("p", "Untick a given to drop it."),
    ...givens.map(droppable),
  );
}

function droppable({ given, need, message, counterexample: example }) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: true });
  const result = element("div.dropped", typeset(message, "p"), example && counterexample(example));
  result.hidden = true;
  box.addEventListener("change", () => (result.hidden = box.checked));
  return element("div", element("label.dropping", box, formula(given), element("span.aside", NEEDS[need])), result);
}

const preview = following(async () => {
  const line = input.value;
  let shown = element("p.aside", "Your line is typeset here as you type.");
  if (line.trim()) {
    const answer = await ask(`${path}/preview`, { ...work(), line });
    shown = answer.line ? typeset(answer.line) : typeset(answer.message, "p.aside");
  }
  if (line === input.value) byId("preview").replaceChildren(shown);
}, 80);

function insert(text) {
  input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
  input.focus();
  preview();
}

function write(text) {
  input.value = "";
  insert(text);
}

const submit = guarded(async () => {
  const typed = input.value.trim();
  if (!typed) return;
  const sent = work();
  const answer = await ask(`${path}/step`, { ...sent, line: typed });
  if (JSON.stringify(sent) !== JSON.stringify(work())) return; // A line was taken back meanwhile.
  if (!answer.accepted) {
    const [kind, words] = REFUSALS[answer.outcome];
    const heading = element("p", verdict(kind, words), " ", typeset(answer.message));
    byId("feedback").replaceChildren(element(`div.note.${kind}`, heading, fault(answer)));
    return;
  }
  const { line, outcome, proved, message } = answer;
  progress.lines.push({ typed, line, outcome, proved });
  if (input.value.trim() === typed) input.value = "";
  showLines();
  if (outcome === "goal") byId("finished").focus();
  else byId("feedback").append(element("p.aside", "Accepted. ", typeset(message)));
});

const nextHint = guarded(async () => {
  const { hints } = await ask(`${path}/hints`, work());
  const { title, text, formula: shown } = hints[hintsShown++];
  const isLast = hintsShown === hints.length;
  const use = isLast && element("p.quiet", button("button", "Use this line", () => write(shown.text)));
  const heading = element("p", element("b.verdict", `${title}.`), " ", typeset(text));
  byId("hints").append(element("div.note", heading, shown && formula(shown), use));
  byId("hint").textContent = "Another hint";
  byId("hint").disabled = isLast;
  if (use) use.firstChild.focus();
});

const download = guarded(async () => {
  const file = await (await request(`${path}/latex`, work())).blob();
  const link = Object.assign(element("a"), { href: URL.createObjectURL(file), download: `${name}.tex` });
  link.click();
  URL.revokeObjectURL(link.href);
});

const copyLast = () => progress.lines.length && write(progress.lines.at(-1).typed);

byId("next").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
input.addEventListener("input", preview);
input.addEventListener("keydown", (event) => {
  if (event.key === "ArrowUp" && !input.value) {
    event.preventDefault();
    copyLast();
  }
});
byId("copy").addEventListener("click", copyLast);
byId("hint").addEventListener("click", nextHint);
byId("download").addEventListener("click", download);
byId("undo").addEventListener("click", () => {
  const { typed } = progress.lines.pop();
  showLines();
  write(typed);
});
byId("restart").addEventListener("click", guarded(async () => {
  const unfinished = progress.lines.length && progress.lines.at(-1).outcome !== "goal";
  if (unfinished && !confirm("Discard your lines?")) return;
  progress = blank();
  await open();
  write("");
}));
guarded(open)();
