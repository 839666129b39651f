// The viewers show a subject's pictures: the wipe, the turntable, the cells of the board and the clips.

/** A press that moves less than this is a click, and not a drag. */
const DRAG_THRESHOLD_PX = 6;

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Makes an element. A child that is a string goes in as text, and one that is null is left out. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null));
  return made;
}

function button(attributes, onClick, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** Shows one picture, and tells clicks from drags. A *spot* is [x, y] in shares of the picture's size. */
class Viewer {
  /** The comments set these, to hear of a click on a picture and of a change in what is on show. */
  onPick = () => {};
  onChange = () => {};

  constructor(kind, label, pictures) {
    this.label = label;
    this.pictures = pictures;
    this.picture = pictures[0];
    this.image = element("img", { src: this.picture.src, alt: label });
    this.pins = element("div", {});
    const description = `${label}. Press Enter to pin a comment.`;
    const attributes = { class: `viewer ${kind}`, tabindex: 0, role: "group", "aria-label": description };
    this.box = element("div", attributes, this.image, this.pins);
    this.box.style.aspectRatio = this.picture.size_px.join(" / ");
    this.listen();
  }

  listen() {
    const { box } = this;
    let press = null;
    box.addEventListener("pointerdown", (event) => {
      const isOnPin = this.pins.contains(event.target);
      press = event.button === 0 && !isOnPin ? { event, isDown: true, isDrag: false } : null;
    });
    box.addEventListener("pointermove", (event) => {
      if (!press?.isDown || !event.buttons || event.pointerId !== press.event.pointerId) return;
      const moved_px = Math.abs(event.clientX - press.event.clientX);
      if (!press.isDrag && moved_px >= DRAG_THRESHOLD_PX) {
        press.isDrag = true;
        press.follow = this.startDrag(this.spotOf(press.event));
        box.setPointerCapture(event.pointerId);
        box.classList.toggle("dragging", press.follow !== null);
      }
      press.follow?.(this.spotOf(event));
    });
    for (const type of ["pointerup", "pointercancel"]) {
      box.addEventListener(type, () => {
        if (press) press.isDown = false;
        box.classList.remove("dragging");
      });
    }
    box.addEventListener("click", (event) => {
      // The press has fractions of a pixel, which the click has lost.
      if (press && !press.isDrag && event.target.closest(".grip, .pin") === null) {
        this.pick(this.spotOf(press.event));
      }
      press = null;
    });
    box.addEventListener("keydown", (event) => {
      if (this.pins.contains(event.target)) return;
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (event.key === "Enter") this.pick([0.5, 0.5]);
      else if (direction && this.step) this.step(direction);
      else return;
      event.preventDefault();
    });
  }

  spotOf({ clientX, clientY }) {
    const { left, top, width, height } = this.box.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  pick(spot) {
    this.onPick(this.pictureAt(spot), spot.map((share) => clamp(share, 0, 1)));
  }

  /** Returns the function that follows a drag from a spot, or null if there is nothing to drag. */
  startDrag() {
    return null;
  }

  pictureAt() {
    return this.picture;
  }

  /** Brings a spot of one of this viewer's pictures on show, and keeps it there. */
  reveal() {}

  /** Says where in the page a picture is. */
  describe() {
    return this.label;
  }
}

/** Shows "before" to the left of a divider, and "after" to its right. */
class Wipe extends Viewer {
  constructor({ before, after }) {
    super("wipe draggable", "Before and after", [after, before]);
    [this.before, this.after] = [before, after];
    const slider = { class: "grip", role: "slider", tabindex: 0, "aria-label": "How much of before is shown" };
    this.grip = element("div", slider, "‹ ›");
    this.tags = [element("span", { class: "tag left" }, "Before"), element("span", { class: "tag right" }, "After")];
    this.image.alt = "After";
    const earlier = element("img", { class: "before", src: before.src, alt: "Before" });
    this.image.after(earlier, ...this.tags, element("div", { class: "divider" }), this.grip);
    this.moveTo(0.5);
  }

  moveTo(share) {
    this.share = clamp(share, 0, 1);
    this.box.style.setProperty("--wipe", `${100 * this.share}%`);
    this.grip.setAttribute("aria-valuenow", Math.round(100 * this.share));
    this.tags[0].hidden = this.share < 0.15;
    this.tags[1].hidden = this.share > 0.85;
    this.onChange();
  }

  startDrag() {
    return ([x]) => this.moveTo(x);
  }

  step(direction) {
    this.moveTo(this.share + 0.05 * direction);
  }

  pictureAt([x]) {
    return x < this.share || this.share === 1 ? this.before : this.after;
  }

  reveal(picture, spot) {
    if (this.pictureAt(spot) !== picture) this.moveTo(picture === this.before ? 1 : 0);
  }

  describe(picture) {
    return picture === this.before ? "Before" : "After";
  }
}

/** Shows one frame of a loop at a time, and has a slider that chooses the frame. */
class Flipbook extends Viewer {
  index = 0;

  constructor(kind, label, frames) {
    super(kind, label, frames);
    this.slider = element("input", { type: "range", max: frames.length - 1, value: 0, "aria-label": label });
    this.slider.addEventListener("input", () => this.hold(this.slider.valueAsNumber));
  }

  show(index) {
    const count = this.pictures.length;
    index = ((index % count) + count) % count;
    if (index === this.index) return;
    this.slider.value = this.index = index;
    this.picture = this.pictures[index];
    this.image.src = this.picture.src;
    this.onChange();
  }

  hold(index) {
    this.show(index);
  }

  step(direction) {
    this.hold(this.index + direction);
  }

  reveal(picture) {
    this.hold(this.pictures.indexOf(picture));
  }
}

class Turntable extends Flipbook {
  constructor(frames) {
    super("turntable draggable", "Turntable", frames);
  }

  /** A drag across the whole picture is one whole turn. */
  startDrag([startX]) {
    const start = this.index;
    return ([x]) => this.show(start + Math.round((x - startX) * this.pictures.length));
  }

  describe(picture) {
    return `Turntable, at ${Math.round(picture.view.yaw_deg + 360) % 360}°`;
  }
}

class Clip extends Flipbook {
  /** The clock's time at the first frame, or null while the clip is paused. */
  start_ms = null;

  constructor({ name, length_s, frames }) {
    super("", name, frames);
    this.frame_ms = (1000 * length_s) / frames.length;
    this.toggle = button({ class: "play" }, () => this.setPlaying(this.start_ms === null));
    const controls = element("div", { class: "controls" }, element("h3", {}, name), this.slider, this.toggle);
    this.card = element("div", { class: "clip" }, this.box, controls);
    this.slider.addEventListener("pointerdown", () => this.setPlaying(false));
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    // A clip that is out of sight costs nothing.
    new IntersectionObserver((entries) => {
      this.isInSight = entries[entries.length - 1].isIntersecting;
      this.tick();
    }).observe(this.box);
  }

  setPlaying(isPlaying) {
    this.start_ms = isPlaying ? performance.now() - this.index * this.frame_ms : null;
    this.card.classList.toggle("playing", isPlaying);
    this.toggle.setAttribute("aria-label", `${isPlaying ? "Pause" : "Play"} ${this.label}`);
    this.tick();
  }

  tick() {
    cancelAnimationFrame(this.nextTick);
    if (this.start_ms === null || !this.isInSight || !(this.frame_ms > 0)) return;
    this.show(Math.floor((performance.now() - this.start_ms) / this.frame_ms));
    this.nextTick = requestAnimationFrame(() => this.tick());
  }

  hold(index) {
    this.setPlaying(false);
    this.show(index);
  }

  describe(picture) {
    return `${this.label}, frame ${this.pictures.indexOf(picture) + 1} of ${this.pictures.length}`;
  }
}

/** Shows a picture of the board with one of its pixels to each of the screen's. */
class Cell extends Viewer {
  constructor(label, picture) {
    super("cell", label, [picture]);
    this.box.style.setProperty("--width-px", picture.size_px[0]);
    this.box.style.setProperty("--height-px", picture.size_px[1]);
  }
}

/** Tells the style sheet the size of a device pixel, now and whenever the zoom or the screen changes. */
function followPixelRatio() {
  const update = () => document.documentElement.style.setProperty("--pixel-ratio", devicePixelRatio);
  const watch = () => {
    update();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watch, { once: true });
  };
  watch();
  // Older Safari has no query for the resolution.
  addEventListener("resize", update);
}
