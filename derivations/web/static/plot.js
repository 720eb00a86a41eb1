// Drawing in an SVG, in the coordinates of the data.

const WIDTH = 340;
const MARGIN = 22;

function shape(spec, attributes = {}, text = "") {
  const [tag, ...classes] = spec.split(".");
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** From the least to the greatest of the values and 0, with some room at both ends. */
export function span(values, room = 0.15) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const extra = (high - low || 1) * room;
  return [low - extra, high + extra];
}

/** A round distance between ticks. */
export function stride([low, high]) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 7));
  return unit * [1, 2, 5, 10].find((times) => (high - low) / (unit * times) <= 7);
}

export class Plot {
  constructor(svg, across, up, height) {
    Object.assign(this, { svg, across, up, height });
    svg.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
    svg.replaceChildren();
  }

  x = (value) => MARGIN + ((value - this.across[0]) / (this.across[1] - this.across[0])) * (WIDTH - 2 * MARGIN);
  y = (value) => this.height - MARGIN - ((value - this.up[0]) / (this.up[1] - this.up[0])) * (this.height - 2 * MARGIN);

  /** The data's coordinates under a pointer. */
  under({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const back = (at, scale, [low, high]) =>
      low + Math.min(1, Math.max(0, (at - scale(low)) / (scale(high) - scale(low)))) * (high - low);
    return [back(x, this.x, this.across), back(y, this.y, this.up)];
  }

  add(spec, attributes, text) {
    return this.svg.appendChild(shape(spec, attributes, text));
  }

  line(classes, points, tag = "polyline") {
    this.add(`${tag}.${classes}`, { points: points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join(" ") });
  }

  dot(kind, [x, y], size = 5) {
    const [cx, cy] = [this.x(x), this.y(y)];
    if (kind !== "lasso") return this.add(`circle.dot.${kind}`, { cx, cy, r: size });
    const corners = [[0, 1], [1, 0], [0, -1], [-1, 0]].map(([a, b]) => [cx + 1.3 * size * a, cy + 1.3 * size * b]);
    return this.add("polygon.dot.lasso", { points: corners.join(" ") });
  }

  label(classes, [x, y], text, [dx, dy], anchor = "middle") {
    const [base, index] = text.split("_");
    const made = this.add(`text.${classes}`, { x: this.x(x) + dx, y: this.y(y) + dy, "text-anchor": anchor }, base);
    if (index) made.append(shape("tspan", { dy: 3 }, index));
  }

  axes(acrossName, upName) {
    const { across, up } = this;
    const spelt = (value) => String(Number(value.toPrecision(6))).replace("-", "−");
    this.line("axis", [[across[0], 0], [across[1], 0]]);
    this.line("axis", [[0, up[0]], [0, up[1]]]);
    this.label("name", [across[1], 0], acrossName, [6, 4], "start");
    this.label("name", [0, up[1]], upName, [0, -7]);
    for (const value of ticks(across)) {
      this.add("path.axis", { d: `M${this.x(value)} ${this.y(0)}v4` });
      this.label("tick", [value, 0], spelt(value), [0, 16]);
    }
    for (const value of ticks(up)) {
      this.add("path.axis", { d: `M${this.x(0)} ${this.y(value)}h-4` });
      this.label("tick", [0, value], spelt(value), [-7, 4], "end");
    }
  }
}

function ticks(range) {
  const step = stride(range);
  const [first, last] = [Math.ceil(range[0] / step), Math.floor(range[1] / step)];
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step).filter(Boolean);
}

/** The height of a plot on which both axes have one scale. */
export const heightFor = (across, up) =>
  2 * MARGIN + ((WIDTH - 2 * MARGIN) * (up[1] - up[0])) / (across[1] - across[0]);
