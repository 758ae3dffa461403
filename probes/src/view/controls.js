// The page's state, and what the buttons, the keys and the pointer do to it.

const element = (id) => document.getElementById(id);
const allTakes = [...document.querySelectorAll("script.take")].map(readTake);
const takes = allTakes.filter((it) => it.map), take = takes.at(-1);
const ticks = [...new Set(takes.flatMap((it) => it.ticks))].sort((a, b) => a - b);
const lastTick = ticks.at(-1) ?? 0;
const stage = new Stage(element("stage"), takes), plot = new Plot(element("plot"), takes, lastTick);
const parting = takes.length > 1 ? firstDifference(takes) : null;

const camera = { anchor: ORIGIN, pan: ORIGIN, yaw: 0.6, pitch: 0.42, distance: 10 };
// `clock` runs on between the ticks that were kept.
const state = { tick: 0, clock: 0, subject: "", playingSince: null, isDragging: false, isDrawn: true };

function writeCaptions() {
  const append = (parent, tag, textContent) => parent.appendChild(Object.assign(document.createElement(tag), { textContent }));
  allTakes.forEach(({ caption }, side) => {
    const [title, ...verdict] = caption.split(": ");
    const label = allTakes.length > 1 ? ["A, in orange: ", "B, in blue: "][side] : "";
    const heading = append(element("captions"), "h1", `${label}${title} `);
    append(heading, "span", verdict.join(": "));
    heading.classList.toggle("failed", verdict.join().startsWith("FAILED"));
    document.title = title;
  });
  for (const note of new Set(allTakes.flatMap((it) => it.notes))) append(element("captions"), "p", note);
}

// The box round all that moves. What falls off the map is followed only a little way.
function frameEverything() {
  const [low, high] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
  const include = (point, reach) => Number.isFinite(length(point)) && point.forEach((part, axis) => {
    low[axis] = Math.min(low[axis], part - reach);
    high[axis] = Math.max(high[axis], part + reach);
  });
  const moving = take.things.filter((thing) => thing.role !== "fixed");
  for (const thing of moving.length || take.ghosts.length ? moving : take.things) {
    const near = thing.rows.filter((row) => length(sub(row.position, thing.rows[0].position)) < 15);
    near.forEach((row) => include(thing.middle(row), thing.reach));
  }
  take.ghosts.forEach(({ ends, radius }) => ends.forEach((end) => include(end, radius)));
  if (low[0] > high[0]) {
    for (let at = 0; at < take.map.corners.length; at += 3) include([...take.map.corners.slice(at, at + 3)], 0);
  }
  if (low[0] > high[0]) include(ORIGIN, 3);
  Object.assign(camera, { anchor: times(add(low, high), 0.5), distance: 1.3 * length(sub(high, low)) || 1 });
}

// The camera, on what it follows.
function aimed() {
  const followed = take.named.get(state.subject), row = followed?.at(state.tick);
  if (row && Number.isFinite(length(row.position))) camera.anchor = followed.middle(row);
  return { ...camera, target: add(camera.anchor, camera.pan) };
}

// Goes round until no wall is in the way. If there is no such place, the map is made glass.
function findAClearView() {
  const from = aimed(), yaws = [0, 1, -1, 2, -2, 3, -3, 4].map((turn) => from.yaw + (turn * Math.PI) / 4);
  const sights = yaws.map((yaw) => stage.sight({ ...from, yaw }, state.tick, state.subject));
  const best = Math.max(...sights);
  camera.yaw = yaws[sights.findIndex((sight) => sight >= 0.7 * best)];
  if (best === 0 && state.subject) element("glass").checked = true;
}

function follow(subject) {
  element("subject").value = state.subject = subject;
  camera.pan = ORIGIN;
  if (subject) camera.distance = 5.5 * take.named.get(subject).reach; else frameEverything();
  replot();
}

function replot() {
  if (take.focus && element("figure").value === "focus") plot.focus(take.focus, take); else plot.follow(state.subject);
  element("to-worst").disabled = !plot.worst;
  redraw();
}

// Near enough to see the thing, and far enough to see where it was a tick before.
function openOnTheFailure() {
  const { thing, tick } = plot.worst;
  if (!thing) return;
  follow(thing.name);
  const [before, now] = [ticks[Math.max(lastUpTo(ticks, tick) - 1, 0)], tick].map((at) => thing.at(at));
  const travel = before && now ? length(sub(now.position, before.position)) || 0 : 0;
  camera.distance = clamp(3 * travel, 8 * thing.reach, 30 * thing.reach);
  stopAt(tick);
}

function goTo(tick) {
  state.clock = clamp(tick, 0, lastTick);
  state.tick = ticks[lastUpTo(ticks, state.clock)] ?? 0;
  redraw();
}

function play(isPlaying) {
  state.playingSince = isPlaying ? performance.now() : null;
  element("play").textContent = isPlaying ? "Pause" : "Play";
  goTo(isPlaying && state.tick >= lastTick ? 0 : state.tick);
}

function stopAt(tick) {
  play(false);
  goTo(tick);
}

function jumpTo(place) {
  if (!place) return;
  if (!state.subject && take.named.has(place.thing?.name) && !take.ghosts.length) follow(place.thing.name);
  stopAt(place.tick);
  findAClearView();
}

const step = (by) => stopAt(ticks[clamp(lastUpTo(ticks, state.tick) + by, 0, ticks.length - 1)] ?? 0);

function describe(name) {
  const rows = takes.map((it) => it.named.get(name)?.at(state.tick));
  const lines = rows.map((row, side) => (takes.length > 1 ? `${"AB"[side]}  ` : "") + (!row ? "not there" : [
    `depth ${metres(row.depth)}`,
    `${row.speed.toFixed(3)} m/s`,
    `at ${row.position.map((part) => part.toFixed(4)).join(", ")}`,
    ...row.flags,
  ].join(" · ")));
  if (rows.length > 1 && rows.every(Boolean)) lines.push(`apart by ${metres(length(sub(rows[0].position, rows[1].position)))}`);
  return [name, ...lines].join("\n");
}

function redraw() {
  if (state.isDrawn) requestAnimationFrame(draw);
  state.isDrawn = false;
}

function draw() {
  state.isDrawn = true;
  if (state.playingSince !== null) {
    const now = performance.now(), seconds = (now - state.playingSince) / 1000;
    state.playingSince = now;
    goTo(state.clock + seconds * take.rate * element("speed").value);
    if (state.tick >= lastTick) play(false);
  }
  const { tick, subject } = state;
  const isMoving = state.playingSince !== null || state.isDragging;
  const options = { subject, isMoving, contacts: element("contacts").checked, glass: element("glass").checked };
  stage.draw(aimed(), tick, options);
  plot.draw(tick);
  const shown = subject || deepestAt(take, "", tick).thing?.name;
  element("readout").textContent = shown ? describe(shown) : "";
  element("scrubber").value = tick;
  element("tick").textContent = `Tick ${tick} of ${lastTick} · ${(tick / take.rate).toFixed(2)} s`;
}

// Calls `move` as the pointer is dragged, and `click` if it is let go where it was pressed.
function onDrag(canvas, move, click) {
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (start) => {
    let last = start;
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = (event) => {
      state.isDragging = true;
      move(event, event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    canvas.onpointerup = canvas.onpointercancel = (end) => {
      canvas.onpointermove = null;
      state.isDragging = false;
      redraw();
      if (Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY) < 3) click(end);
    };
  };
}

function orbit(event, right, down) {
  if (event.shiftKey || event.buttons & 6) {
    const { basis, focal } = stage.raster, size = (camera.distance * stage.scale) / focal;
    camera.pan = add(camera.pan, add(times(basis[0], -right * size), times(basis[1], down * size)));
  } else {
    camera.yaw -= right / 150;
    camera.pitch = clamp(camera.pitch + down / 150, -1.57, 1.57);
  }
  redraw();
}

function zoom(amount) {
  camera.distance = clamp(camera.distance * Math.exp(amount), 1e-3, 1e5);
  redraw();
}

function listen() {
  const togglePlay = () => play(state.playingSince === null);
  const worst = () => jumpTo(plot.worst);
  const buttons = { play: togglePlay, back: () => step(-1), forward: () => step(1), "to-worst": worst, parting: () => jumpTo(parting) };
  for (const [id, act] of Object.entries(buttons)) element(id).onclick = act;
  element("subject").onchange = (event) => follow(event.target.value);
  element("figure").onchange = replot;
  element("scrubber").oninput = (event) => stopAt(Number(event.target.value));
  element("contacts").onchange = element("glass").onchange = redraw;
  new ResizeObserver(redraw).observe(element("stage"));

  const keys = { " ": togglePlay, ArrowLeft: buttons.back, ArrowRight: buttons.forward, w: worst, "+": () => zoom(-0.2), "-": () => zoom(0.2) };
  onkeydown = (event) => {
    const isTheControlsOwn = event.target.matches(event.key === " " ? "button, select, [type=checkbox]" : "select");
    if (!keys[event.key] || isTheControlsOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  onDrag(element("stage"), orbit, (event) => {
    const thing = stage.thingAt(event.offsetX, event.offsetY);
    if (thing) follow(thing.name);
  });
  element("stage").addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(event.deltaY * (event.deltaMode ? 0.05 : 0.0015));
  }, { passive: false });
  const scrub = (event) => stopAt(plot.tickAt(event.offsetX));
  onDrag(element("plot"), scrub, scrub);
}

function start() {
  writeCaptions();
  for (const { name } of take.things) element("subject").add(new Option(name, name));
  element("scrubber").max = lastTick;
  Object.assign(element("parting"), { hidden: takes.length < 2, disabled: !parting });
  element("figure").hidden = !take.focus;
  listen();
  // Where there is one player, a probe's figures are that player's.
  const players = take.things.filter((thing) => thing.role === "player");
  const isWorst = location.hash === "#worst";
  follow(isWorst && players.length === 1 && !take.ghosts.length ? players[0].name : "");
  if (take.focus) openOnTheFailure(); else if (isWorst) jumpTo(plot.worst);
  const tick = location.hash.match(/^#tick=(\d+)$/);
  if (tick) stopAt(Number(tick[1]));
  findAClearView();
  // At once, so that a screenshot taken on loading has the picture.
  draw();
}

start();
