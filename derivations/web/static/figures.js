// The four figures of Explore, drawn from what the server has worked out.

import { byId } from "./page.js";
import { Plot, heightFor, span } from "./plot.js";

const floats = (fit) => fit.weights.map((weight) => weight.float);
const DIRECTIONS = Array.from({ length: 180 }, (_, at) => [Math.cos((at * Math.PI) / 90), Math.sin((at * Math.PI) / 90)]);

/** Where the error is `rise` above its least value. */
function contour({ curvature: [[a, b], [, c]], least_squares: free }, rise) {
  const [x, y] = floats(free);
  const along = Math.sqrt(rise / a);
  const aslant = Math.sqrt(rise / (c - (b * b) / a));
  return DIRECTIONS.map(([u, v]) => [x + along * u - (b / a) * aslant * v, y + aslant * v]);
}

export function drawRegion(data, kind) {
  const [fit, free] = [data[kind], data.least_squares];
  const centre = floats(free);
  const size = 1.12 * (Math.hypot(...centre) || 1);
  const across = [centre[0] / 3 - 1.2 * size, centre[0] / 3 + 1.2 * size];
  const up = [centre[1] / 4 - size, centre[1] / 4 + size];
  const plot = new Plot(byId(kind === "ridge" ? "disc" : "diamond"), across, up, heightFor(across, up));
  const [[a], [, c]] = data.curvature;
  for (let ring = 1; ring <= 5; ring++) {
    plot.line("contour", contour(data, Math.min(a, c) * (0.16 * ring * size) ** 2), "polygon");
  }
  const radius = kind === "ridge" ? Math.sqrt(fit.C.float) : fit.C.float;
  const rim = kind === "ridge" ? DIRECTIONS : [[1, 0], [0, 1], [-1, 0], [0, -1]];
  plot.line(`region.${kind}`, rim.map(([u, v]) => [radius * u, radius * v]), "polygon");
  plot.axes("w_0", "w_1");
  plot.line("touching", contour(data, Math.max(0, fit.e_in.float - free.e_in.float)), "polygon");
  plot.dot("free", centre, 3.5);
  plot.dot(kind, floats(fit));
}

/** `frame` holds the axes still while a point is dragged. */
export function drawFit(data, frame) {
  const across = frame?.across ?? span(data.points.map(([x]) => x), 0.3);
  const up = frame?.up ?? span(data.points.map(([, y]) => y), 0.2);
  const plot = new Plot(byId("fit"), across, up, 260);
  plot.axes("x", "y");
  for (const [kind, fit] of Object.entries({ free: data.least_squares, ridge: data.ridge, lasso: data.lasso })) {
    const [bias, slope] = floats(fit);
    plot.line(`curve.${kind}`, across.map((x) => [x, bias + slope * x]));
  }
  data.points.forEach((point, at) => {
    plot.dot("point", point);
    plot.add("circle.handle", { cx: plot.x(point[0]), cy: plot.y(point[1]), r: 18, "data-point": at });
  });
  return plot;
}

export function drawPaths(data) {
  const reach = data.reach.lambda;
  const heights = [data.ridge, data.lasso].flatMap(({ path }) => path.flatMap(([, ...weights]) => weights));
  const plot = new Plot(byId("paths"), [-0.04 * reach, reach], span(heights, 0.1), 260);
  plot.axes("λ", "");
  for (const kind of ["ridge", "lasso"]) {
    const { path, lambda } = data[kind];
    floats(data[kind]).forEach((weight, at) => {
      plot.line(`curve.${kind}`, path.map((point) => [point[0], point[at + 1]]));
      if (lambda.float <= reach) plot.dot(kind, [lambda.float, weight], 4.5);
    });
  }
  floats(data.least_squares).forEach((weight, at) => plot.label("name", [0, weight], `w_${at}`, [9, -4], "start"));
}
