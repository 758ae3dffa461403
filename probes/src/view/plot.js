// Depth by tick, under the scrubber and in step with it.

// In CSS pixels. They put the plot's ends under the ends of the scrubber's travel.
const MARGIN = { left: 80, right: 16, top: 18, bottom: 20 };

class Plot {
  constructor(canvas, takes, lastTick) {
    Object.assign(this, { canvas, takes, lastTick, pen: canvas.getContext("2d") });
  }

  follow(subject) {
    this.title = subject ? `Depth of ${subject}` : "Greatest depth of anything";
    this.curves = this.takes.map((take) => take.ticks.map((tick) => deepestAt(take, subject, tick)));
    // The start is as it was given, so it is the worst only if no step left an overlap.
    const deepest = (points) => points.reduce((most, it) => (isDeeper(it.depth, most?.depth ?? 0) ? it : most), null);
    const points = this.curves.flat();
    this.worst = deepest(points.filter((it) => it.tick > 0)) ?? deepest(points);
    const finite = points.filter((it) => Number.isFinite(it.depth));
    this.top = (deepest(finite.filter((it) => it.tick > 0)) ?? deepest(finite))?.depth ?? 1e-3;
  }

  tickAt(x) {
    const share = (x - MARGIN.left) / (this.canvas.clientWidth - MARGIN.left - MARGIN.right);
    return Math.round(share * this.lastTick);
  }

  draw(tick) {
    const { canvas, pen } = this, { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const x = (at) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * at) / (this.lastTick || 1);
    const y = (depth) => height - MARGIN.bottom - (height - MARGIN.bottom - MARGIN.top) * (depth < this.top ? depth / this.top : 1);
    const line = (colour, points) => {
      pen.strokeStyle = colour;
      pen.beginPath();
      for (const [at, depth] of points) pen.lineTo(x(at), y(depth));
      pen.stroke();
    };
    const write = (text, left, top, textAlign) => {
      Object.assign(pen, { textAlign, fillStyle: "#58626e", font: "12px system-ui" });
      pen.fillText(text, left, top);
    };

    for (const depth of [0, this.top / 2, this.top]) {
      line("#e2e6ea", [[0, depth], [this.lastTick, depth]]);
      write(metres(depth), MARGIN.left - 6, y(depth) + 4, "right");
    }
    const decade = 10 ** Math.floor(Math.log10(Math.max(this.lastTick / 8, 1)));
    const step = decade * [1, 2, 5, 10].find((k) => this.lastTick <= 8 * k * decade);
    for (let at = 0; at <= this.lastTick; at += step) write(at, x(at), height - 5, "center");
    const worst = this.worst ? `${metres(this.worst.depth)} at tick ${this.worst.tick} is the worst` : "no overlap";
    write(`${this.title}: ${worst}`, MARGIN.left, 12, "left");

    pen.lineWidth = 1.5;
    this.curves.forEach((curve, side) => {
      line(side === this.curves.length - 1 ? "#2f6fb7" : "#e07000", curve.map((it) => [it.tick, it.depth]));
    });
    line("#1b2128", [[tick, 0], [tick, this.top]]);
    if (this.worst) {
      pen.fillStyle = "#d01c12";
      pen.fillRect(x(this.worst.tick) - 3, y(this.worst.depth) - 3, 6, 6);
    }
  }
}

