// The table of contents says how far each lesson has got.

import { recall } from "./page.js";

for (const entry of document.querySelectorAll("[data-lesson]")) {
  const lines = recall(`derive/${entry.dataset.lesson}`)?.lines ?? [];
  const standing = entry.querySelector(".standing");
  if (lines.at(-1)?.outcome === "goal") {
    standing.classList.add("proved", "signed");
    standing.textContent = "done";
  } else if (lines.length) {
    standing.textContent = "begun";
  }
}
