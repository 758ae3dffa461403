// The runs that the page holds, as `take.rs` wrote them: one, or a diff's A and B.

const FORMAT = 1;
const ROW = 12, TOUCH = 7, JOINT = 12;
const FLAGS = ["asleep", "grounded", "crouched", "swimming", "crushed"];

function floats(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}

// The place of the last item whose `tick` is not after `wanted`.
function lastUpTo(items, wanted, tick = (item) => item) {
  let [low, high] = [0, items.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (tick(items[middle]) <= wanted) low = middle; else high = middle;
  }
  return low;
}

// The row that holds at a tick, if the thing or the joint is there then.
const rowAt = (rows, until) => (tick) =>
  tick >= rows[0]?.tick && tick <= until ? rows[lastUpTo(rows, tick, (row) => row.tick)] : null;

// A compound's mesh at a tick, where events add or remove its parts.
function refitted(parts, sides) {
  const changes = [...new Set(parts.flatMap(({ ticks }) => [ticks[0], ticks[1] + 1]))].sort((a, b) => a - b), meshes = [];
  return (tick) =>
    (meshes[lastUpTo(changes, tick)] ??= compoundMesh(parts.filter(({ ticks }) => ticks[0] <= tick && tick <= ticks[1]), sides));
}

function readJoint({ name, has_an_axis: hasAnAxis, track, until }) {
  const numbers = floats(track), rows = [];
  for (let at = 0; at < numbers.length; at += JOINT) {
    const [first, second, axis] = [1, 4, 7].map((from) => [...numbers.subarray(at + from, at + from + 3)]);
    rows.push({ tick: numbers[at], anchors: [first, second], axis, gap: numbers[at + 10], turn: numbers[at + 11] });
  }
  return { name, hasAnAxis, at: rowAt(rows, until) };
}

function readThing(thing, sides) {
  const [track, touches, rows] = [floats(thing.track), floats(thing.touches), []];
  for (let at = 0, touch = 0; at < track.length; at += ROW) {
    const [tick, x, y, z, qx, qy, qz, qw, speed, depth, bits, count] = track.subarray(at, at + ROW);
    rows.push({
      tick, speed, depth,
      position: [x, y, z],
      rotation: [qx, qy, qz, qw],
      flags: FLAGS.filter((_, bit) => bits >> bit & 1),
      touches: touches.subarray(touch, (touch += count * TOUCH)),
    });
  }
  // A diff may draw the take of a commit whose players all had one size.
  const isPlayer = thing.role === "player", shape = { radius: 0.3, heights: [1.8, 1.2], ...thing.shape };
  const mesh = shapeMesh(shape, sides), half = isPlayer ? shape.heights[0] / 2 : 0;
  const crouched = isPlayer ? playerMesh(shape.radius, shape.heights[1], sides) : mesh;
  const standing = shape.parts ? refitted(shape.parts, sides) : () => mesh;
  return {
    name: thing.name, role: thing.role, rows,
    reach: half || mesh.reach,
    middle: (row) => add(row.position, [0, half, 0]),
    mesh: (row, tick) => (row.flags.includes("crouched") ? crouched : standing(tick)),
    at: rowAt(rows, thing.until),
  };
}

function readTake(script) {
  const take = JSON.parse(script.textContent), caption = script.dataset.caption;
  if (take.format !== FORMAT) {
    const notes = [`That run is in format ${take.format}, which this page cannot draw.`];
    return { caption, notes, rate: 60, ticks: [], things: [], joints: [], named: new Map(), ghosts: [] };
  }
  const things = take.things.map((thing) => readThing(thing, take.things.length > 100 ? 12 : 32));
  const named = new Map(things.map((thing) => [thing.name, thing]));
  const pieces = (take.pieces ?? []).map((piece) => ({ ...piece, map: meshOf(floats(piece.map)) }));
  return { ...take, caption, things, named, pieces, joints: (take.joints ?? []).map(readJoint), map: meshOf(floats(take.map)) };
}

// The things of a take that `subject` stands for: all of them if it is empty.
const chosen = (take, subject) => (subject ? [take.named.get(subject)].filter(Boolean) : take.things);

// NaN is the worst of depths.
const isDeeper = (a, b) => a > b || (Number.isNaN(a) && !Number.isNaN(b));

function deepestAt(take, subject, tick) {
  let deepest = { tick, depth: 0, thing: null };
  for (const thing of chosen(take, subject)) {
    const depth = thing.at(tick)?.depth ?? 0;
    // What is fixed is as deep as whatever is in it, and is never the culprit.
    const isTie = depth > 0 && depth === deepest.depth && deepest.thing.role === "fixed";
    if (isDeeper(depth, deepest.depth) || isTie) deepest = { tick, depth, thing };
  }
  return deepest;
}

// The first tick at which two takes differ in a pose, and the thing that does.
function firstDifference([a, b]) {
  const pose = (row) => (row ? [...row.position, ...row.rotation].join() : "");
  const shared = new Set(a.ticks);
  for (const tick of b.ticks.filter((tick) => shared.has(tick))) {
    const thing = b.things.find((it) => pose(it.at(tick)) !== pose(a.named.get(it.name)?.at(tick)));
    if (thing) return { tick, thing };
  }
  return null;
}

function metres(value) {
  if (value === 0 || !Number.isFinite(value)) return `${value}`;
  const [size, name] = Math.abs(value) >= 1 ? [1, "m"] : Math.abs(value) >= 1e-5 ? [1e-3, "mm"] : [1e-6, "µm"];
  return `${Number((value / size).toPrecision(3))} ${name}`;
}


const quantity = (value, unit) => (unit === "m" ? metres(value) : `${Number(value.toPrecision(3))} ${unit}`.trim());
