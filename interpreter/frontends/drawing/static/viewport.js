// Pan and zoom, by mouse, touch or buttons.

/** @import { Point } from "./drawn.js" */

const DRAG = 5;
const EDGE = 20;
const WORTH_GROWING = 1.12;

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  least = 0.1;
  /** @type {DOMRect | undefined} What was fitted, until the view is moved. */ whole;
  /** @type {DOMRect | undefined} */ bounds;

  /**
   * @param {SVGSVGElement} frame @param {SVGGElement} world
   * @param {{ click(event: MouseEvent): void, grab(start: PointerEvent): boolean, drag(event: PointerEvent): void }} hand
   * If a drag starts on something that the hand grabs, it carries that and leaves the map still.
   */
  constructor(frame, world, hand) {
    this.frame = frame;
    this.world = world;
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    /** @type {PointerEvent | undefined} */
    let start;
    let [travelled, isCarrying] = [0, false];
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), event);
    }, { passive: false });
    frame.addEventListener("pointerdown", (event) => {
      pointers.set(event.pointerId, event);
      [start, travelled] = [event, 0];
    });
    frame.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((each) => each !== last);
      pointers.set(event.pointerId, event);
      travelled += apart(event, last);
      if (travelled <= DRAG) return;
      if (start && !other) isCarrying = hand.grab(start);
      start = undefined;
      if (isCarrying) hand.drag(event);
      else if (other) this.zoom(apart(event, other) / apart(last, other), other);
      else this.move(this.x + event.clientX - last.clientX, this.y + event.clientY - last.clientY);
    });
    for (const ending of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      frame.addEventListener(ending, (event) => {
        pointers.delete(event.pointerId);
        if (isCarrying) hand.drag(event);
        isCarrying = false;
      });
    }
    new ResizeObserver(() => this.refit()).observe(frame);
    frame.addEventListener("click", (event) => travelled <= DRAG && hand.click(event));
  }

  /** @param {number} x @param {number} y */
  move(x, y, scale = this.scale) {
    Object.assign(this, { x, y, scale, whole: undefined });
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.frame.classList.toggle("far", scale < 0.7);
    this.frame.style.setProperty("--scale", String(scale));
  }

  /** @param {number} factor @param {MouseEvent} [about] */
  zoom(factor, about) {
    const box = this.frame.getBoundingClientRect();
    const [x, y] = about ? [about.clientX - box.left, about.clientY - box.top] : [box.width / 2, box.height / 2];
    const scale = Math.min(4, Math.max(this.least, this.scale * factor));
    const ratio = scale / this.scale;
    this.move(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
  }

  // Under the pointer it changes only for good cause, or a panel would shift what is to be clicked.
  refit(mustFit = false) {
    if (!this.whole) return;
    const gain = this.scaleFor(this.whole) / this.scale;
    if (gain > WORTH_GROWING || (gain < 1 && mustFit) || !this.frame.matches(":hover")) this.fit(this.whole);
  }

  /** @param {DOMRect} whole */
  scaleFor({ width, height }) {
    const box = this.frame.getBoundingClientRect();
    return Math.min(2.5, 0.97 * Math.min(box.width / width, box.height / height));
  }

  /** @param {DOMRect} whole */
  fit(whole) {
    const [{ x, y, width, height }, scale] = [whole, this.scaleFor(whole)];
    if (!scale) return;
    this.least = scale / 1.5;
    this.bounds = whole;
    this.centre([x + width / 2, y + height / 2], scale);
    this.whole = whole;
  }

  // As nearly as can be done without panning off the board.
  /** @param {Point} point */
  centre([x, y], scale = this.scale) {
    const [box, bounds] = [this.frame.getBoundingClientRect(), this.bounds];
    /** @type {(at: number, shown: number, start?: number, length?: number) => number} */
    const offset = (at, shown, start = at, length = 0) => {
      const play = Math.max(0, (length - (shown - 2 * EDGE) / scale) / 2);
      const middle = start + length / 2;
      return shown / 2 - scale * Math.min(middle + play, Math.max(middle - play, at));
    };
    this.move(offset(x, box.width, bounds?.x, bounds?.width), offset(y, box.height, bounds?.y, bounds?.height), scale);
  }

  /** @param {MouseEvent} event */
  inWorld({ clientX, clientY }) {
    const box = this.frame.getBoundingClientRect();
    return [(clientX - box.left - this.x) / this.scale, (clientY - box.top - this.y) / this.scale];
  }

  /** @param {Point} point */
  onScreen([x, y]) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  /** @param {Point} point */
  shows(point, margin = 30) {
    const [box, [x, y]] = [this.frame.getBoundingClientRect(), this.onScreen(point)];
    return x > margin && y > margin && x < box.width - margin && y < box.height - margin;
  }
}
