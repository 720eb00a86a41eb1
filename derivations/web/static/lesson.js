// What the three exercises of a lesson share.

import { byId, counterexample, element, formula, parts, typeset } from "./page.js";

export const { lesson: name, mode } = byId("lesson").dataset;
export const path = `lessons/${name}`;
export const freshSeed = () => Math.floor(Math.random() * 2 ** 31);

export function showSetting(lesson) {
  const groups = {
    Given: [...lesson.givens, ...lesson.lemmas],
    Definitions: lesson.definitions,
    Shapes: lesson.symbols,
  };
  const sections = Object.entries(groups)
    .filter(([, formulas]) => formulas.length)
    .map(([label, formulas]) =>
      element("section", element("h2.label", label), element("div.values", ...formulas.map(formula))),
    );
  byId("setting").replaceChildren(...sections);
}

/** The place, then a counterexample, then the name. */
export function fault({ place, counterexample: example, misconception, mended }) {
  return parts({
    Where: place && element("div", formula(place.formula), element("p.aside", place.remark)),
    "Try by hand": example && counterexample(example),
    "The slip": misconception && element("p", typeset(misconception.name, "b"), " ", typeset(misconception.advice)),
    Mended: mended && formula(mended),
  });
}
