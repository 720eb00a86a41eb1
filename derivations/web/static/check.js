// A document checked while it is typed.

import {
  ask, button, byId, counterexample, element, following, formula, guarded,
  parts, recall, remember, typeset, verdict,
} from "./page.js";

const LARGEST_FILE = 800_000;
const source = byId("source");
const format = byId("format");
const article = byId("document");

const check = following(async () => {
  const sent = { text: source.value, format: format.value };
  try {
    const report = await ask("check", sent);
    if (sent.text === source.value) show(report, sent.text);
  } catch (error) {
    // Verdicts on an earlier text must not stand beside this one.
    for (const id of ["document", "counts"]) byId(id).replaceChildren();
    throw error;
  }
}, 300);

function changed() {
  remember("check", { text: source.value, format: format.value });
  article.ariaBusy = true;
  check();
}

function show(report, text) {
  const counts = Object.entries(report.counts).filter(([, count]) => count);
  const nothing = text.trim() ? "No claims. Formulas go between dollar signs." : "The verdicts appear here.";
  byId("counts").replaceChildren(...counts.map(([kind, count]) => verdict(kind, `${count} ${kind}`)));
  if (!counts.length) byId("counts").append(element("span.aside", nothing));
  byId("feedback").replaceChildren(
    ...report.remarks.map(({ line, message }) => element("p.aside", `Line ${line}: ${message}.`)),
  );
  article.replaceChildren(...typeset(report).childNodes);
  article.ariaBusy = false;
  for (const mark of [...article.querySelectorAll(".mark")].reverse()) {
    const claim = report.claims[mark.dataset.claim];
    let note;
    mark.addEventListener("click", () => {
      if (note) note.remove();
      note = note ? null : noteOn(claim, text);
      if (note) mark.closest(".display, .passage").after(note);
      mark.ariaExpanded = Boolean(note);
    });
    if (["refuted", "doubtful"].includes(claim.verdict)) mark.click();
  }
}

function noteOn(claim, text) {
  const apply = claim.edit && button("button", "Apply this fix", () => applyEdit(claim.edit, text));
  const place = button("button.quiet", `line ${claim.line}`, () => select(claim));
  return element(
    `div.note.${claim.verdict}`,
    element("p", verdict(claim.verdict, claim.verdict), " at ", place, ": ", typeset(claim.message)),
    parts({
      Claim: formula(claim.formula),
      Provided: claim.conditions.length && element("div.values", ...claim.conditions.map(formula)),
      "Try by hand": claim.counterexample && counterexample(claim.counterexample),
      Fix: claim.fix && element("div.values", formula(claim.fix), apply),
      [claim.fix ? "Or assume" : "Assume"]: claim.missing_hypothesis && formula(claim.missing_hypothesis),
    }),
  );
}

/** The server counts characters, and JavaScript counts two for some. */
const units = (text, characters) => [...text].slice(0, characters).join("").length;

function select({ line, column, end_line: endLine, end_column: endColumn }) {
  const lines = source.value.split("\n");
  const offset = (row, at) =>
    lines.slice(0, row - 1).reduce((sum, text) => sum + text.length + 1, units(lines[row - 1] ?? "", at - 1));
  source.setSelectionRange(offset(line, column), offset(endLine, endColumn));
  source.focus();
}

/** By the editing command, so that Ctrl-Z takes it back. */
function replaceRange(start, end, text) {
  source.focus();
  source.setSelectionRange(start, end);
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) source.setRangeText(text);
  changed();
}

function applyEdit(edit, checked) {
  if (checked === source.value) replaceRange(units(checked, edit.start), units(checked, edit.end), edit.new);
}

function load(text, isLatex) {
  format.value = isLatex ? "latex" : "markdown";
  source.value = text;
  changed();
}

const openFile = guarded(async (file) => {
  if (file.size > LARGEST_FILE || /\.ipynb$/i.test(file.name)) {
    throw new Error(`for a notebook or a file this large, run “derivations check ${file.name}”`);
  }
  const text = await file.text();
  if (/[\0\ufffd]/.test(text)) throw new Error(`${file.name} is not UTF-8 text; open its Markdown or LaTeX source`);
  load(text, /\.(tex|ltx|rnw)$/i.test(file.name));
});

source.addEventListener("input", changed);
source.addEventListener("paste", (event) => {
  if (/\\documentclass|\\begin\{document\}/.test(event.clipboardData.getData("text"))) format.value = "latex";
});
format.addEventListener("change", changed);
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await openFile(target.files[0]);
  target.value = "";
});
byId("example").addEventListener("click", guarded(async () => {
  if (source.value.trim() && !confirm("Replace your text by the example?")) return;
  load(await (await fetch("/static/example.md")).text(), false);
}));
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    source.classList.toggle("receiving", kind === "dragover");
    if (kind === "drop") openFile(event.dataTransfer.files[0]);
  });
}

const kept = recall("check");
load(kept?.text ?? "", kept?.format === "latex");
