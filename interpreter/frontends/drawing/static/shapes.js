// Turns a board into drawn shapes: for each place its outline, its centre and some spots inside.

/** @import { Backdrop, Board, Point, Shape } from "./drawn.js" */
/** @typedef {{ x: number, y: number, isSide: boolean, isEnd: boolean, next: Set<Corner> }} Corner */

const RADIUS = 30;
const APOTHEM = (RADIUS * Math.sqrt(3)) / 2;
const SIDE = 56;
const SQUARE = 30;
const SPOT = 52;
const SMOOTHING = 5;

/** @param {Point[]} points */
const polygon = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}z`;

// The same wherever it is asked, so that the map does not shimmer.
/** @param {number} x @param {number} y */
export function noise(x, y) {
  const wave = Math.sin(x * 127.1 + y * 311.7) * 43758.5453;
  return wave - Math.floor(wave) - 0.5;
}

/** @param {Board} board @returns {Shape[]} */
function hexes({ positions = [], in_rows, odd_shifted }) {
  const turned = (/** @type {Point} */ [x, y]) => (in_rows ? [y, x] : [x, y]);
  return positions.map((position) => {
    const [line, along] = turned(position);
    const isShifted = line % 2 === Number(odd_shifted);
    const [x, y] = [line * 1.5 * RADIUS, (2 * along + Number(isShifted)) * APOTHEM];
    const corners = [0, 1, 2, 3, 4, 5].map((n) => (n * Math.PI) / 3);
    const points = corners.map((angle) => turned([x + RADIUS * Math.cos(angle), y + RADIUS * Math.sin(angle)]));
    return { centre: turned([x, y]), path: polygon(points), reach: APOTHEM };
  });
}

/** @param {Board} board @returns {Shape[]} */
function squares({ positions = [] }) {
  return positions.map(([column, row]) => {
    const [x, y, half] = [column * SIDE, row * SIDE, SIDE / 2];
    const points = [[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]];
    return { centre: [x, y], path: polygon(points), reach: half };
  });
}

// Borders run along the edges of squares. Each corner is eased toward its neighbours, and since
// two areas share their corners, their outlines still meet exactly.
/** @param {Board} board @returns {Shape[]} */
function areas({ squares: picture = [], places }) {
  const [width, height] = [picture[0]?.length ?? 0, picture.length];
  /** @type {(x: number, y: number) => number} */
  const at = (x, y) => picture[y]?.[x] ?? -2;
  const edges = places.map(() => new Map());
  /** @type {Point[][]} */
  const inside = places.map(() => []);
  const corners = new Map();
  /** @type {(x: number, y: number) => Corner} */
  const corner = (x, y) => {
    const key = y * (width + 1) + x;
    if (!corners.has(key)) corners.set(key, { x, y, isSide: x % width === 0, isEnd: y % height === 0, next: new Set() });
    return corners.get(key);
  };
  picture.forEach((row, y) =>
    row.forEach((area, x) => {
      if (area < 0) return;
      inside[area].push([x, y]);
      const sides = [[0, -1, 0, 0, 1, 0], [1, 0, 1, 0, 1, 1], [0, 1, 1, 1, 0, 1], [-1, 0, 0, 1, 0, 0]];
      for (const [, , ax, ay, bx, by] of sides.filter(([dx, dy]) => at(x + dx, y + dy) !== area)) {
        const [from, to] = [corner(x + ax, y + ay), corner(x + bx, y + by)];
        edges[area].set(from, [...(edges[area].get(from) ?? []), to]);
        from.next.add(to);
        to.next.add(from);
      }
    }),
  );
  smooth([...corners.values()]);
  const canvas = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  return places.map((_, area) => {
    const path = loops(edges[area]);
    const outline = new Path2D(path);
    const contains = (/** @type {Point} */ [x, y]) => canvas.isPointInPath(outline, x, y);
    return { path, contains, ...heart(inside[area], (x, y) => at(x, y) === area) };
  });
}

/** @param {Corner[]} corners */
function smooth(corners) {
  for (let pass = 0; pass <= SMOOTHING; pass++) {
    const eased = corners.map((corner) => {
      if (pass === SMOOTHING) return [corner.x + 0.3 * noise(corner.x, corner.y), corner.y + 0.3 * noise(corner.y, corner.x)];
      const near = [corner, ...corner.next];
      return /** @type {const} */ (["x", "y"]).map((axis) => near.reduce((sum, each) => sum + each[axis], 0) / near.length);
    });
    corners.forEach((corner, n) => {
      if (!corner.isSide) corner.x = eased[n][0];
      if (!corner.isEnd) corner.y = eased[n][1];
    });
  }
}

/** @param {Map<Corner, Corner[]>} edges */
function loops(edges) {
  let path = "";
  for (const [start, ends] of edges) {
    while (ends.length) {
      const points = [start];
      for (let here = ends.pop(); here && here !== start; here = edges.get(here)?.pop()) points.push(here);
      path += polygon(points.map(({ x, y }) => [x * SQUARE, y * SQUARE]));
    }
  }
  return path;
}

// The centre is the mean of the squares that lie deepest inside.
/** @param {Point[]} own @param {(x: number, y: number) => boolean} holds */
function heart(own, holds) {
  const depth = (/** @type {Point} */ [x, y]) => {
    let steps = 1;
    const around = [[1, 0], [-1, 0], [0, 1], [0, -1], [0.7, 0.7], [-0.7, 0.7], [0.7, -0.7], [-0.7, -0.7]];
    while (around.every(([dx, dy]) => holds(Math.round(x + dx * steps), Math.round(y + dy * steps)))) steps++;
    return steps;
  };
  const depths = own.map(depth);
  const deepest = own.filter((_, n) => depths[n] === Math.max(...depths));
  const scaled = (/** @type {Point} */ [x, y]) => [(x + 0.5) * SQUARE, (y + 0.5) * SQUARE];
  const mean = [0, 1].map((axis) => deepest.reduce((sum, each) => sum + each[axis], 0) / deepest.length);
  const spots = own.filter(([x, y], n) => depths[n] > 1 && (x + 2 * y) % 3 === 0);
  const centre = holds(Math.round(mean[0]), Math.round(mean[1])) ? mean : deepest[0];
  return { centre: scaled(centre), spots: spots.map(scaled), reach: 2 * SQUARE };
}

/** @param {Board} board @returns {Shape[]} */
function spots({ points = [], scale = 1 }) {
  return points.map(([across, down]) => {
    const [x, y] = [across * scale, down * scale];
    const contains = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y) < SPOT;
    return { centre: [x, y], path: `M${x - SPOT} ${y}a${SPOT} ${SPOT} 0 1 0 ${2 * SPOT} 0a${SPOT} ${SPOT} 0 1 0 ${-2 * SPOT} 0z`, reach: SPOT, contains };
  });
}

// Where an image lies, so that its anchors come as near as they can to the centres of their places.
/** @param {Backdrop} image @param {Shape[]} shapes */
export function frameOf({ size, anchors }, shapes) {
  const mean = (/** @type {number[]} */ numbers) => numbers.reduce((sum, each) => sum + each, 0) / numbers.length;
  const fits = [0, 1].map((axis) => {
    const [pixels, drawn] = [anchors.map(([, point]) => point[axis]), anchors.map(([n]) => shapes[n].centre[axis])];
    const [from, to] = [mean(pixels), mean(drawn)];
    const spread = mean(drawn.map((each) => (each - to) ** 2));
    // Places in one line say nothing of the scale across it.
    return { from, to, scale: spread > RADIUS ** 2 / 4 ? spread / mean(pixels.map((each, n) => (each - from) * (drawn[n] - to))) : 0 };
  });
  const [[x, width], [y, height]] = fits.map(({ from, to, scale }, axis) => {
    const used = [scale, fits[1 - axis].scale].find((each) => each > 0 && each < Infinity) ?? 1;
    return [to - from * used, size[axis] * used];
  });
  return { x, y, width, height };
}

/** @param {Board} board */
export function shapesOf(board) {
  if (board.points) return spots(board);
  return { hexes, squares, areas }[board.shape](board);
}
