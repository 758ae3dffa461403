// Vectors, and the triangles that shapes are drawn with.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const times = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const length = (a) => Math.hypot(a[0], a[1], a[2]);
const unit = (a) => times(a, 1 / (length(a) || 1));
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

function axesOf([x, y, z, w]) {
  return AXES.map((axis) => {
    const twice = times(cross([x, y, z], axis), 2);
    return add(add(axis, times(twice, w)), cross([x, y, z], twice));
  });
}

function axesAlong(way) {
  const y = length(way) > 0 ? unit(way) : AXES[1];
  const z = unit(cross(Math.abs(y[0]) < 0.9 ? AXES[0] : AXES[2], y));
  return [cross(y, z), y, z];
}

// A mesh is nine numbers a triangle, counter-clockwise from outside. `tint` darkens some of them.
function meshOf(corners, tint = null) {
  let reach = 0;
  for (let at = 0; at < corners.length; at += 3) {
    reach = Math.max(reach, Math.hypot(corners[at], corners[at + 1], corners[at + 2]));
  }
  return { corners, tint, reach };
}

// `profile` is (radius, y) from the bottom up. Two quarters are darker, so that spin shows.
function lathe(profile, sides) {
  const corners = [], tint = [];
  const at = ([radius, y], side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [radius * Math.cos(angle), y, -radius * Math.sin(angle)];
  };
  for (let ring = 1; ring < profile.length; ring++) {
    for (let side = 0; side < sides; side++) {
      const [low, high] = [profile[ring - 1], profile[ring]];
      const [a, b, c, d] = [at(low, side), at(low, side + 1), at(high, side + 1), at(high, side)];
      corners.push(...a, ...b, ...c, ...a, ...c, ...d);
      const shade = Math.floor((4 * side) / sides) % 2 ? 0.86 : 1;
      tint.push(shade, shade);
    }
  }
  return meshOf(corners, tint);
}

function capsuleMesh(radius, half, sides, lift = 0) {
  const steps = sides / 4, profile = [];
  for (const end of [0, 1]) {
    for (let step = 0; step <= steps; step++) {
      const angle = (Math.PI / 2) * (end + step / steps);
      profile.push([radius * Math.sin(angle), lift + (end ? half : -half) - radius * Math.cos(angle)]);
    }
  }
  return lathe(profile, sides);
}

function boxMesh(size) {
  const faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
  const corner = (index) => size.map((extent, axis) => (index >> axis & 1 ? extent : -extent) / 2);
  return meshOf(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].flatMap(corner)));
}

function squareMesh(half) {
  const [a, b, c, d] = [[-half, 0, -half], [-half, 0, half], [half, 0, half], [half, 0, -half]];
  return meshOf([a, b, c, a, c, d].flat());
}

// A player's origin is its feet.
const playerMesh = (radius, height, sides) => ({ ...capsuleMesh(radius, height / 2 - radius, sides, height / 2), tint: null });

// Every other part is a little darker, so that the seam between two flush ones shows.
function compoundMesh(parts, sides) {
  const corners = [], tint = [];
  parts.forEach(({ shape, position, rotation }, index) => {
    const mesh = shapeMesh(shape, Math.min(sides, 16)), [x, y, z] = axesOf(rotation), own = mesh.corners;
    for (let at = 0; at < own.length; at += 3) {
      corners.push(...add(add(position, times(x, own[at])), add(times(y, own[at + 1]), times(z, own[at + 2]))));
      if (at % 9 === 0) tint.push((mesh.tint?.[at / 9] ?? 1) * (index % 2 ? 0.9 : 1));
    }
  });
  return meshOf(corners, tint);
}

function shapeMesh({ kind, radius, half, heights, size, triangles, parts }, sides) {
  switch (kind) {
    case "compound": return compoundMesh(parts, sides);
    case "capsule": return capsuleMesh(radius, half, sides);
    case "cylinder": return lathe([[0, -half], [radius, -half], [radius, half], [0, half]], 2 * sides);
    case "box": return boxMesh(size);
    case "hull": return meshOf(floats(triangles));
    default: return playerMesh(radius, heights[0], sides);
  }
}

