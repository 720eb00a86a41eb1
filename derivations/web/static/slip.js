// Finding the one false line of a derivation.

import { fault, freshSeed, name, path, showSetting } from "./lesson.js";
import { ask, button, byId, element, formula, guarded, recall, remember, typeset, verdict } from "./page.js";

const key = `slip/${name}`;

async function plant(seed) {
  const { lines } = await ask(`${path}/slip?seed=${seed}`);
  remember(key, seed);
  byId("feedback").replaceChildren();
  byId("lines").replaceChildren(...lines.map((line, at) => row(line, at, seed)));
}

function row(line, at, seed) {
  const choose = button("button", "This one", guarded(async () => {
    const answer = await ask(`${path}/slip`, { seed, at });
    const note = answer.found
      ? element("div.note.refuted", element("p", element("b", "Found it.")), fault(answer))
      : element("div.note", element("p", element("b", "Not this one."), " ", typeset(answer.reason)));
    choose.replaceWith(answer.found ? verdict("refuted", "false") : verdict("proved", "true"));
    note.tabIndex = -1;
    item.append(note);
    note.focus();
    if (answer.found) for (const other of byId("lines").querySelectorAll("button")) other.remove();
  }));
  choose.ariaLabel = `Line ${at + 1} is false`;
  const item = element("li", element("div.row", formula(line), choose));
  return item;
}

byId("another").addEventListener("click", guarded(() => plant(freshSeed())));
guarded(async () => {
  showSetting(await ask(path));
  await plant(recall(key) ?? freshSeed());
})();
