// What every page shares: making elements, asking the server, and what the browser remembers.

export const byId = (id) => document.getElementById(id);

/** `element("p.aside", …)`. A string among the children is always text. */
export function element(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter(Boolean));
  return made;
}

export function button(spec, label, onClick) {
  const made = element(spec, label);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/** The only place where HTML enters a page: the server has escaped the users' text in it. */
export function typeset(shown, spec = "span") {
  const made = element(spec);
  made.innerHTML = shown.html;
  return made;
}

export const formula = (shown) => typeset(shown, "div.formula");
export const verdict = (kind, words) => element(`b.verdict.signed.${kind}`, words);

export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the server does not answer; is “derivations serve” still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

export const ask = async (path, body) => (await request(path, body)).json();

export function complain(error) {
  const words = element("p", verdict("unchecked", "No answer:"), ` ${error.message}`);
  byId("feedback").replaceChildren(element("div.note.unchecked", words));
}

/** The task with its failure shown on the page, and never running twice at once. */
export function guarded(task) {
  let running = false;
  return async (...values) => {
    if (running) return;
    running = true;
    await task(...values).catch(complain);
    running = false;
  };
}

/** For a task that follows typing or dragging: one run at a time, and one more after the last call. */
export function following(task, pause = 0) {
  let running = false;
  let wanted = false;
  let timer;
  async function run() {
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(complain);
    }
    running = false;
  }
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      wanted = true;
      run();
    }, pause);
  };
}

// Storage may be switched off or full; the page then works without a memory.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`derivations/1/${key}`));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`derivations/1/${key}`, JSON.stringify(value));
  } catch {}
}

export function counterexample({ values, left, right }) {
  const set = values.map(({ name, value }) => element("span", element("i", name), "=", typeset(value)));
  const sides = left && [
    element("span", "The left side is", typeset(left)),
    element("span", "and the right side is", typeset(right)),
  ];
  return element("div", set.length && element("div.values", ...set), sides && element("div.values.sides", ...sides));
}

/** A list of labelled parts, without those that are missing. */
export function parts(labelled) {
  const present = Object.entries(labelled).filter(([, content]) => content);
  const rows = present.flatMap(([label, content]) => [element("dt.label", label), element("dd", content)]);
  return rows.length && element("dl.parts", ...rows);
}
