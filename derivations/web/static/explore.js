// The controls of Explore, and its table of exact numbers.

import { drawFit, drawPaths, drawRegion } from "./figures.js";
import { ask, button, byId, element, following, recall, remember, typeset } from "./page.js";
import { stride } from "./plot.js";

const THREE_POINTS = [["-1", "1"], ["0", "3"], ["1", "2"]];
const MOST_POINTS = 30;
const QUANTITIES = [
  ["w", "0", (fit) => fit.weights[0]],
  ["w", "1", (fit) => fit.weights[1]],
  ["λ", "", (fit) => fit.lambda],
  ["C", "", (fit) => fit.C],
  ["E", "in", (fit) => fit.e_in],
];

const slider = byId("slider");
const value = byId("value");
const control = () => document.querySelector("[name=control]:checked").value;
let points = recall("explore") ?? structuredClone(THREE_POINTS);
let latest;
let fitPlot;
let dragged = null;

const update = following(async () => {
  remember("explore", points);
  const sent = { points, control: control(), value: value.value };
  latest = await ask("explore", sent);
  byId("feedback").replaceChildren();
  const reach = latest.reach[sent.control];
  slider.max = reach;
  slider.step = 10 ** Math.floor(Math.log10(reach / 100));
  slider.min = sent.control === "C" ? slider.step : 0;
  if (sent.value === value.value) slider.value = latest.value;
  drawRegion(latest, "ridge");
  drawRegion(latest, "lasso");
  drawPaths(latest);
  fitPlot = drawFit(latest, dragged === null ? null : fitPlot);
  byId("numbers").tBodies[0].replaceChildren(...QUANTITIES.map(quantityRow));
});

function quantityRow([letter, index, pick]) {
  const heading = element("th", element("i", letter), element("sub", index));
  heading.scope = "row";
  const cells = ["ridge", "lasso"].map((kind) => numberCell(pick(latest[kind]), kind, letter === "w"));
  return element("tr", heading, ...cells);
}

function numberCell({ exact, decimal, float, html }, kind, isWeight) {
  const isZero = isWeight && exact === "0";
  const digits = String(Number(decimal)).replace("-", "−");
  const isRounded = Number(decimal) !== float;
  const beside = isZero ? "exactly" : exact?.includes("/") && `${isRounded ? "≈" : "="} ${digits}`;
  const cell = element(`td.${kind}`, typeset({ html }), beside && element("small", beside));
  cell.classList.toggle("zero", isZero);
  return cell;
}

function showPoints() {
  byId("points").tBodies[0].replaceChildren(...points.map(pointRow));
  byId("add").disabled = points.length >= MOST_POINTS;
  update();
}

function pointRow(point, at) {
  const fields = ["x", "y"].map((axis, which) => {
    const field = Object.assign(element("input"), { value: point[which], maxLength: 30 });
    field.ariaLabel = `${axis} of point ${at + 1}`;
    field.addEventListener("input", () => {
      point[which] = field.value;
      update();
    });
    return element("td", field);
  });
  const remove = button("button.quiet", "Remove", () => {
    points.splice(at, 1);
    showPoints();
    byId("add").focus();
  });
  remove.ariaLabel = `Remove point ${at + 1}`;
  remove.disabled = points.length <= 2;
  return element("tr", ...fields, element("td", remove));
}

slider.addEventListener("input", () => {
  value.value = slider.value;
  update();
});
value.addEventListener("input", update);
for (const choice of document.querySelectorAll("[name=control]")) {
  choice.addEventListener("change", () => {
    const same = latest?.ridge[control()]; // So that the ridge fit stays where it is.
    if (same) value.value = same.exact?.length < 8 ? same.exact : same.decimal;
    update();
  });
}
byId("add").addEventListener("click", () => {
  const [x, y] = latest?.points.at(-1) ?? [0, 0];
  points.push([String(Math.round(x) + 1), String(Math.round(y))]);
  showPoints();
});
byId("reset").addEventListener("click", () => {
  points = structuredClone(THREE_POINTS);
  showPoints();
});

const fit = byId("fit");
fit.addEventListener("pointerdown", (event) => {
  dragged = event.target.dataset.point ?? null;
  if (dragged !== null) fit.setPointerCapture(event.pointerId);
});
fit.addEventListener("pointermove", (event) => {
  if (dragged === null) return;
  const steps = [fitPlot.across, fitPlot.up].map((range) => stride(range) / 5);
  const snapped = fitPlot.under(event).map((at, axis) => Math.round(at / steps[axis]) * steps[axis]);
  points[dragged] = snapped.map((at) => String(Number(at.toFixed(6))));
  showPoints();
});
fit.addEventListener("lostpointercapture", () => {
  dragged = null;
  update();
});
showPoints();
