// Flat triangles with a depth buffer, drawn by hand: a page must open where there is no WebGL.

const LIGHT = unit([0.4, 0.85, 0.35]);
const SKY = 0xfff8f4f0;

class Raster {
  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    this.pixels = new Uint32Array(this.image.data.buffer);
    // One over the distance, which is linear across the screen.
    this.nearness = new Float32Array(width * height);
    this.owners = new Int32Array(width * height);
    // A line is drawn where this changes from one pixel to the next.
    this.faces = new Int32Array(width * height);
  }

  begin({ target, yaw, pitch, distance }) {
    const back = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
    const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
    this.basis = [right, cross(back, right), times(back, -1)];
    this.eye = add(target, times(back, distance));
    this.focal = 1.3 * Math.min(this.height, this.width);
    this.near = distance / 100;
    this.light = this.turned(LIGHT);
    this.pixels.fill(SKY);
    for (const buffer of [this.nearness, this.owners, this.faces]) buffer.fill(0);
  }

  turned(way) { return this.basis.map((axis) => dot(axis, way)); }

  onScreen([x, y, z]) { return [this.width / 2 + (this.focal * x) / z, this.height / 2 - (this.focal * y) / z, 1 / z]; }

  project(point) {
    const seen = this.turned(sub(point, this.eye));
    return seen[2] > this.near ? this.onScreen(seen) : null;
  }

  // `style` has a colour; `alpha`, to be seen through; `backs`, to draw those instead of the fronts;
  // `owner`, for picking; and `lines`, for a line round each triangle.
  draw({ corners, tint }, position, axes, style) {
    const origin = this.turned(sub(position, this.eye)), [u, v, w] = axes.map((axis) => this.turned(axis));
    const seen = (at) => {
      const x = corners[at], y = corners[at + 1], z = corners[at + 2];
      return [
        origin[0] + u[0] * x + v[0] * y + w[0] * z,
        origin[1] + u[1] * x + v[1] * y + w[1] * z,
        origin[2] + u[2] * x + v[2] * y + w[2] * z,
      ];
    };
    for (let at = 0; at < corners.length; at += 9) {
      const a = seen(at), b = seen(at + 3), c = seen(at + 6);
      // The view's axes are left-handed, which turns a cross product about.
      const normal = cross(sub(c, a), sub(b, a)), facing = -dot(normal, a);
      if (!(style.backs ? facing < 0 : facing > 0)) continue;
      const lit = (0.5 * dot(normal, this.light) - 0.25 * normal[2]) / Math.sqrt(dot(normal, normal));
      const shade = (0.72 + 0.45 * (style.backs ? -lit : lit)) * (tint ? tint[at / 9] : 1);
      const colour = style.colour.map((part) => Math.min(255, part * shade));
      const outline = this.clipped([a, b, c]).map((point) => this.onScreen(point));
      for (let last = 2; last < outline.length; last++) {
        this.fill(outline[0], outline[last - 1], outline[last], colour, style, at + 1);
      }
    }
  }

  clipped(points) {
    if (points[0][2] >= this.near && points[1][2] >= this.near && points[2][2] >= this.near) return points;
    return points.flatMap((from, at) => {
      const to = points[(at + 1) % 3], share = (this.near - from[2]) / (to[2] - from[2]);
      const crossing = share > 0 && share < 1 ? [add(from, times(sub(to, from), share))] : [];
      return from[2] >= this.near ? [from, ...crossing] : crossing;
    });
  }

  fill(a, b, c, [red, green, blue], { alpha, owner = 0, lines }, triangle) {
    if (a[1] > b[1]) [a, b] = [b, a];
    if (b[1] > c[1]) [b, c] = [c, b];
    if (a[1] > b[1]) [a, b] = [b, a];
    const { width, pixels, nearness, owners, faces } = this, bytes = this.image.data;
    const area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    const slopeX = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / area;
    const slopeY = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / area;
    const packed = 0xff000000 | blue << 16 | green << 8 | red;
    // Lines round triangles of a few pixels would only blacken the map.
    const face = lines && Math.abs(area) > 60 ? triangle : -owner - 1;
    const along = (from, to, y) => from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1]);
    const lastRow = Math.min(this.height, Math.ceil(c[1] - 0.5));
    for (let row = Math.max(0, Math.ceil(a[1] - 0.5)); row < lastRow; row++) {
      const y = row + 0.5, long = along(a, c, y), short = y < b[1] ? along(a, b, y) : along(b, c, y);
      const first = Math.max(0, Math.ceil(Math.min(long, short) - 0.5));
      const end = row * width + Math.min(width, Math.ceil(Math.max(long, short) - 0.5));
      let near = a[2] + slopeX * (first + 0.5 - a[0]) + slopeY * (y - a[1]);
      for (let at = row * width + first; at < end; at++, near += slopeX) {
        if (!alpha && near > nearness[at]) {
          nearness[at] = near;
          pixels[at] = packed;
          owners[at] = owner;
          faces[at] = face;
        } else if (alpha && near > nearness[at] * 0.99999) {
          // The allowance lets a surface show evenly over one that it coincides with.
          bytes[4 * at] += (red - bytes[4 * at]) * alpha;
          bytes[4 * at + 1] += (green - bytes[4 * at + 1]) * alpha;
          bytes[4 * at + 2] += (blue - bytes[4 * at + 2]) * alpha;
        }
      }
    }
  }

  drawLines() {
    const { width, faces, owners } = this, bytes = this.image.data;
    for (let at = 0; at < faces.length - width; at++) {
      if (faces[at] === faces[at + 1] && faces[at] === faces[at + width]) continue;
      const keep = owners[at] !== owners[at + 1] || owners[at] !== owners[at + width] ? 0.55 : 0.88;
      for (let part = 4 * at; part < 4 * at + 3; part++) bytes[part] *= keep;
    }
  }
}

