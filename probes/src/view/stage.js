// The 3D picture of one tick. With two takes, B is solid and A is an orange glass over it.

const COLOURS = {
  map: [214, 219, 212], bound: [200, 208, 220], water: [70, 150, 230], ghost: [150, 90, 210],
  dynamic: [226, 170, 96], asleep: [178, 160, 138], fixed: [150, 158, 168], kinematic: [170, 130, 200],
  player: [80, 150, 230], mover: [110, 190, 140], a: [250, 130, 20], b: [90, 150, 230],
};
const ORIGIN = [0, 0, 0];
// In a still picture. A moving one gives up some sharpness for speed.
const MOST_PIXELS = 1.6e6;

class Stage {
  constructor(canvas, takes) {
    Object.assign(this, { canvas, takes, take: takes.at(-1), pen: canvas.getContext("2d") });
  }

  fit(isMoving) {
    const { clientWidth, clientHeight } = this.canvas, most = isMoving ? MOST_PIXELS / 3 : MOST_PIXELS;
    this.scale = Math.min(Math.max(devicePixelRatio, 1.5), Math.sqrt(most / (clientWidth * clientHeight)));
    const [width, height] = [clientWidth, clientHeight].map((size) => Math.round(size * this.scale) || 1);
    if (this.raster?.width !== width || this.raster.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.raster = new Raster(width, height);
    }
  }

  thingAt(x, y) {
    const { owners, width } = this.raster;
    return this.take.things[owners[Math.floor(y * this.scale) * width + Math.floor(x * this.scale)] - 1];
  }

  draw(camera, tick, { subject, contacts, glass, isMoving }) {
    this.fit(isMoving);
    const { raster, take, takes } = this, isDiff = takes.length > 1;
    raster.begin(camera);
    if (!glass) this.drawMap(camera, tick, { lines: true });
    take.things.forEach((thing, index) => this.drawThing(thing, tick, (row) => ({
      colour: COLOURS[isDiff && thing.role !== "fixed" ? "b" : row.flags.includes("asleep") ? "asleep" : thing.role],
      owner: index + 1,
    })));
    raster.drawLines();
    if (glass) this.drawMap(camera, tick, { alpha: 0.45 });
    this.drawMap(camera, tick, { alpha: 0.2, backs: true });
    for (const thing of isDiff ? takes[0].things.filter((it) => it.role !== "fixed") : []) {
      this.drawThing(thing, tick, () => ({ colour: COLOURS.a, alpha: 0.45 }));
    }
    for (const [centre, size] of this.scenery(tick).flatMap((it) => it.waters)) {
      raster.draw(boxMesh(size), centre, AXES, { colour: COLOURS.water, alpha: 0.4 });
    }
    takes.forEach((it) => this.drawGhosts(it, { colour: it === take ? COLOURS.ghost : COLOURS.a, alpha: 0.35 }));
    this.pen.putImageData(raster.image, 0, 0);
    this.labelGhosts(camera);
    this.drawJoints(tick, camera);
    if (contacts) takes.forEach((it) => this.drawTouches(it, tick, subject, camera));
  }

  // How much of the subject, or of all that moves, a camera sees, by a tiny picture.
  sight(camera, tick, subject) {
    const { take, raster } = this, small = (this.raster = new Raster(96, 64)), colour = COLOURS.map;
    small.begin(camera);
    this.drawMap(camera, tick, {});
    for (const thing of take.things) {
      const isWanted = subject ? thing.name === subject : thing.role !== "fixed";
      this.drawThing(thing, tick, () => ({ colour, owner: Number(isWanted) }));
    }
    this.drawGhosts(take, { colour, owner: 1 });
    this.raster = raster;
    return small.owners.reduce((sum, owner) => sum + owner, 0);
  }

  // The map, and those of its pieces that are there.
  scenery(tick) {
    return [this.take, ...this.take.pieces.filter(({ ticks: [first, last] }) => first <= tick && tick <= last)];
  }

  drawMap(camera, tick, style) {
    for (const { map } of this.scenery(tick)) this.raster.draw(map, ORIGIN, AXES, { ...style, colour: COLOURS.map });
    for (const [point, normal] of style.backs ? [] : this.take.bounds) {
      const under = sub(camera.target, times(normal, dot(normal, sub(camera.target, point))));
      const plane = squareMesh(10 * camera.distance);
      this.raster.draw(plane, under, axesAlong(normal), { ...style, colour: COLOURS.bound, lines: false });
    }
  }

  drawThing(thing, tick, styleOf) {
    const row = thing.at(tick);
    if (row) this.raster.draw(thing.mesh(row, tick), row.position, axesOf(row.rotation), styleOf(row));
  }

  drawGhosts(take, style) {
    for (const { ends: [from, to], radius } of take.ghosts) {
      const mesh = { ...capsuleMesh(radius, length(sub(to, from)) / 2, 24), tint: null };
      this.raster.draw(mesh, times(add(from, to), 0.5), axesAlong(sub(to, from)), style);
    }
  }

  labelGhosts(camera) {
    const { pen } = this;
    for (const { label, ends, hit } of this.take.ghosts) {
      const at = this.raster.project(ends[hit ? 0 : 1]);
      Object.assign(pen, { fillStyle: "#4b2183", font: `${12 * this.scale}px system-ui`, textAlign: "center" });
      if (at) pen.fillText(label, at[0], at[1]);
      if (hit) this.drawNormal(hit[0], hit[1], "#4b2183", camera);
    }
  }

  // A ring at each anchor, and a line between them. One that the `joint` law would fail is red, and says by how much.
  drawJoints(tick, camera) {
    const { pen, raster, scale } = this;
    for (const joint of this.take.joints) {
      const row = joint.at(tick), anchors = row?.anchors.map((anchor) => raster.project(anchor));
      if (!anchors?.every(Boolean)) continue;
      const fault = row.gap > 0.001 ? metres(row.gap) : row.turn > 0.01 ? quantity(row.turn, "rad") : "";
      const colour = fault ? "#d01c12" : "#1558c0", reach = Math.min(camera.distance / 48, 0.2);
      const axis = joint.hasAnAxis ? [reach, -reach].map((way) => raster.project(add(row.anchors[0], times(row.axis, way)))) : [];
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.5 * scale, textAlign: "left" });
      pen.beginPath();
      for (const [from, to] of [anchors, axis].filter(([from, to]) => from && to)) {
        pen.moveTo(from[0], from[1]);
        pen.lineTo(to[0], to[1]);
      }
      for (const [x, y] of anchors) {
        pen.moveTo(x + 3 * scale, y);
        pen.arc(x, y, 3 * scale, 0, 2 * Math.PI);
      }
      pen.stroke();
      pen.font = `${12 * scale}px system-ui`;
      if (fault) pen.fillText(`${joint.name}: ${fault}`, anchors[1][0] + 6 * scale, anchors[1][1]);
    }
  }

  // Over everything, since a contact is always hidden between two surfaces.
  drawTouches(take, tick, subject, camera) {
    const mine = chosen(take, subject)[0], row = mine?.at(tick);
    const isWanted = (thing, point) =>
      !subject || thing === mine || (row && length(sub(point, mine.middle(row))) < 1.05 * mine.reach);
    for (const thing of take.things) {
      const touches = thing.at(tick)?.touches ?? [];
      for (let at = 0; at < touches.length; at += TOUCH) {
        const [x, y, z, nx, ny, nz, gap] = touches.subarray(at, at + TOUCH);
        const colour = take !== this.take ? "#e07000" : gap < -1e-4 ? "#d01c12" : gap < 1e-3 ? "#12813a" : "#7a8490";
        if (isWanted(thing, [x, y, z])) this.drawNormal([x, y, z], [nx, ny, nz], colour, camera);
      }
    }
  }

  drawNormal(point, normal, colour, camera) {
    const { pen, raster } = this, reach = Math.min(camera.distance / 16, 0.5);
    const [from, to] = [point, add(point, times(normal, reach))].map((end) => raster.project(end));
    if (!from || !to) return;
    const size = this.scale * clamp((raster.focal * from[2] * reach) / (12 * this.scale), 1, 3);
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: size / 2 });
    pen.beginPath();
    pen.moveTo(from[0], from[1]);
    pen.lineTo(to[0], to[1]);
    pen.stroke();
    pen.beginPath();
    pen.arc(from[0], from[1], size, 0, 2 * Math.PI);
    pen.fill();
  }
}

