// Pan and zoom, by mouse, touch or buttons.

const DRAG = 5;

export class Viewport {
  constructor(frame, world, onClick) {
    Object.assign(this, { frame, world, x: 0, y: 0, scale: 1, least: 0.1 });
    const pointers = new Map();
    let travelled = 0;
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), event);
    }, { passive: false });
    frame.addEventListener("pointerdown", (event) => {
      pointers.set(event.pointerId, event);
      travelled = 0;
    });
    frame.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((each) => each !== last);
      const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      pointers.set(event.pointerId, event);
      travelled += apart(event, last);
      if (other) this.zoom(apart(event, other) / apart(last, other), other);
      else if (travelled > DRAG) this.move(this.x + event.clientX - last.clientX, this.y + event.clientY - last.clientY);
    });
    for (const ending of ["pointerup", "pointercancel", "pointerleave"]) {
      frame.addEventListener(ending, (event) => pointers.delete(event.pointerId));
    }
    frame.addEventListener("click", (event) => travelled <= DRAG && onClick(event));
  }

  move(x, y, scale = this.scale) {
    Object.assign(this, { x, y, scale });
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.frame.classList.toggle("far", scale < 0.7);
  }

  zoom(factor, about) {
    const box = this.frame.getBoundingClientRect();
    const [x, y] = about ? [about.clientX - box.left, about.clientY - box.top] : [box.width / 2, box.height / 2];
    const scale = Math.min(4, Math.max(this.least, this.scale * factor));
    const ratio = scale / this.scale;
    this.move(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
  }

  fit({ x, y, width, height }) {
    const box = this.frame.getBoundingClientRect();
    const scale = Math.min(2.5, 0.97 * Math.min(box.width / width, box.height / height));
    this.least = scale / 1.5;
    this.centre([x + width / 2, y + height / 2], scale);
  }

  centre([x, y], scale = this.scale) {
    const box = this.frame.getBoundingClientRect();
    this.move(box.width / 2 - x * scale, box.height / 2 - y * scale, scale);
  }

  onScreen([x, y]) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  shows(point, margin = 30) {
    const [box, [x, y]] = [this.frame.getBoundingClientRect(), this.onScreen(point)];
    return x > margin && y > margin && x < box.width - margin && y < box.height - margin;
  }
}
