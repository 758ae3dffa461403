// The figure that failed, or else depth, by tick: under the scrubber and in step with it.

// In CSS pixels. They put the plot's ends under the ends of the scrubber's travel.
const MARGIN = { left: 80, right: 16, top: 18, bottom: 20 };

class Plot {
  constructor(canvas, takes, lastTick) {
    Object.assign(this, { canvas, takes, lastTick, pen: canvas.getContext("2d") });
  }

  // The depth of one thing, or of anything.
  follow(subject) {
    const curves = this.takes.map((take) => take.ticks.map((tick) => deepestAt(take, subject, tick)));
    // The start is as it was given, so it is the worst only if no step left an overlap.
    const deepest = (points) => points.reduce((most, it) => (isDeeper(it.depth, most?.depth ?? 0) ? it : most), null);
    const points = curves.flat(), finite = points.filter((it) => Number.isFinite(it.depth));
    const worst = deepest(points.filter((it) => it.tick > 0)) ?? deepest(points);
    const title = subject ? `Depth of ${subject}` : "Greatest depth of anything";
    Object.assign(this, {
      title: `${title}: ${worst ? `${metres(worst.depth)} at tick ${worst.tick} is the worst` : "no overlap"}`,
      curves: curves.map((curve) => curve.map((it) => [it.tick, it.depth])),
      worst: worst && { ...worst, value: worst.depth },
      range: [0, (deepest(finite.filter((it) => it.tick > 0)) ?? deepest(finite))?.depth ?? 1e-3],
      limits: [],
      unit: "m",
    });
  }

  // The figure that failed. JSON has null for what is not a number.
  focus({ title, unit, thing, tick, curve, limits }, take) {
    const points = curve.map(([at, value]) => [at, value ?? NaN]);
    const value = points[lastUpTo(points, tick, ([at]) => at)]?.[1] ?? NaN;
    const values = [...points.map((it) => it[1]), ...limits].filter(Number.isFinite);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    Object.assign(this, {
      title: `${title}: ${quantity(value, unit)} at tick ${tick}`,
      curves: [points],
      worst: { tick, value, thing: take.named.get(thing) },
      range: high > low ? [low, high] : [(low || 0) - 1, (low || 0) + 1],
      limits: limits.filter(Number.isFinite),
      unit,
    });
  }

  tickAt(x) {
    const share = (x - MARGIN.left) / (this.canvas.clientWidth - MARGIN.left - MARGIN.right);
    return Math.round(share * this.lastTick);
  }

  draw(tick) {
    const { canvas, pen, range: [low, high] } = this, { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const x = (at) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * at) / (this.lastTick || 1);
    const y = (value) => height - MARGIN.bottom - (height - MARGIN.bottom - MARGIN.top) * (value < high ? (value - low) / (high - low) : 1);
    const line = (colour, points) => {
      pen.strokeStyle = colour;
      pen.beginPath();
      for (const [at, value] of points) pen.lineTo(x(at), y(value));
      pen.stroke();
    };
    const write = (text, left, top, textAlign) => {
      Object.assign(pen, { textAlign, fillStyle: "#58626e", font: "12px system-ui" });
      pen.fillText(text, left, top);
    };

    for (const value of [low, (low + high) / 2, high]) {
      line("#e2e6ea", [[0, value], [this.lastTick, value]]);
      write(quantity(value, this.unit.startsWith("×") ? "×" : this.unit), MARGIN.left - 6, y(value) + 4, "right");
    }
    for (const limit of this.limits) line("#e9a19c", [[0, limit], [this.lastTick, limit]]);
    const decade = 10 ** Math.floor(Math.log10(Math.max(this.lastTick / 8, 1)));
    const step = decade * [1, 2, 5, 10].find((k) => this.lastTick <= 8 * k * decade);
    for (let at = 0; at <= this.lastTick; at += step) write(at, x(at), height - 5, "center");
    write(this.title, MARGIN.left, 12, "left");
    canvas.ariaLabel = this.title;

    pen.lineWidth = 1.5;
    this.curves.forEach((curve, side) => {
      line(side === this.curves.length - 1 ? "#2f6fb7" : "#e07000", curve);
    });
    line("#1b2128", [[tick, low], [tick, high]]);
    if (this.worst) {
      pen.fillStyle = "#d01c12";
      pen.fillRect(x(this.worst.tick) - 3, y(this.worst.value) - 3, 6, 6);
    }
  }
}

