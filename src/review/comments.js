// The reader's comments: their pins, their editor, their list, and the file that `session::Comment` reads.

/** This is `limits::COMMENTS`. The editor's `maxlength` is `limits::COMMENT_CHARACTERS`. */
const MOST_COMMENTS = 500;
const EDITOR_MARGIN_PX = 12;

/** Returns a key that only a page with the same data has, because local files may share one storage. */
function storageKey(data) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < data.length; at++) hash = Math.imul(hash ^ data.charCodeAt(at), 0x01000193);
  return `maquette-comments-${data.length}-${hash >>> 0}`;
}

/** Replaces any half of a surrogate pair, which Maquette would refuse to read. */
const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

/**
 * A comment is {author, text, place, spot}. Its `place` is an index into `places`, which has
 * {picture, viewer, subjectName, showSubject} for every picture of the page.
 */
class Comments {
  all = [];
  author = "";
  isUnsaved = false;
  /** The comment whose pin stands out, and the one that is in the editor. */
  chosen = null;
  edited = null;

  constructor(title, key, places) {
    Object.assign(this, { title, key, places });
    this.viewers = new Set(places.map((place) => place.viewer));
    for (const viewer of this.viewers) {
      viewer.onPick = (picture, spot) => this.add(picture, spot);
      viewer.onChange = () => this.drawPins(viewer);
    }
    this.listenToEditor();
    byId("save").addEventListener("click", () => this.save());
    byId("show-comments").addEventListener("click", () => byId("comments").scrollIntoView());
    addEventListener("beforeunload", (event) => {
      if (!this.isUnsaved || this.written().length === 0) return;
      event.preventDefault();
      event.returnValue = true;
    });
    this.restore();
    this.draw();
  }

  listenToEditor() {
    const editor = byId("editor");
    const finish = () => {
      const { viewer } = this.places[this.edited.place];
      this.closeEditor();
      viewer.box.focus({ preventScroll: true });
    };
    // Every keystroke is kept, so no way of leaving the editor loses anything.
    editor.addEventListener("input", () => {
      this.edited.text = byId("editor-text").value;
      this.edited.author = this.author = byId("editor-author").value.trim();
      this.store(true);
    });
    editor.addEventListener("keydown", (event) => {
      const isDone = event.key === "Enter" && !event.shiftKey;
      if (event.isComposing || !(isDone || event.key === "Escape")) return;
      event.preventDefault();
      finish();
    });
    byId("editor-done").addEventListener("click", finish);
    byId("editor-delete").addEventListener("click", () => {
      this.isUnsaved ||= this.edited.text !== "";
      this.edited.text = "";
      finish();
    });
    // A click outside closes the editor, and pins nothing if that was in view. A selection that is dragged out
    // of it does neither.
    let isPressInside = false;
    addEventListener("pointerdown", (event) => (isPressInside = editor.contains(event.target)), true);
    const closeOnClick = (event) => {
      const isInside = editor.contains(event.target) || (isPressInside && event.target.contains(editor));
      if (this.edited === null || isInside) return;
      const { top, bottom } = editor.getBoundingClientRect();
      const isInView = bottom > 0 && top < innerHeight;
      if (isInView && event.target.matches(".viewer, .divider")) event.stopPropagation();
      this.closeEditor();
    };
    addEventListener("click", closeOnClick, true);
    addEventListener("resize", () => this.edited && this.placeEditor());
  }

  written() {
    return this.all.filter((comment) => comment.text.trim() !== "");
  }

  restore() {
    try {
      const { all, author, isUnsaved } = JSON.parse(localStorage.getItem(this.key));
      const isWhole = (it) => this.places[it.place] && typeof it.text === "string" && it.spot.length === 2;
      Object.assign(this, { all: all.filter(isWhole), author, isUnsaved });
    } catch {
      // Nothing was stored, or this browser has no storage for the page.
    }
  }

  store(isUnsaved) {
    this.isUnsaved = isUnsaved;
    try {
      localStorage.setItem(this.key, JSON.stringify({ all: this.written(), author: this.author, isUnsaved }));
    } catch {
      // The comments last as long as the page is open, and the reader is warned before leaving it.
    }
  }

  add(picture, spot) {
    this.closeEditor();
    if (this.all.length >= MOST_COMMENTS) {
      this.draw(`There is room for ${MOST_COMMENTS} comments. Delete one to add another.`);
      return;
    }
    const place = this.places.findIndex((it) => it.picture === picture);
    const comment = { author: this.author, text: "", place, spot };
    this.all.push(comment);
    this.openEditor(comment);
  }

  /** Puts a comment's subject, picture and frame on show. */
  reveal(comment) {
    const { picture, viewer, showSubject } = this.places[comment.place];
    this.chosen = comment;
    showSubject();
    viewer.reveal(picture, comment.spot);
    this.draw();
  }

  visit(comment) {
    this.reveal(comment);
    const { box } = this.places[comment.place].viewer;
    box.scrollIntoView({ block: "center", inline: "nearest" });
    box.querySelector(".chosen")?.focus();
  }

  openEditor(comment) {
    if (this.edited !== comment) this.closeEditor();
    if (!this.all.includes(comment)) return;
    this.edited = comment;
    this.reveal(comment);
    byId("editor-title").textContent = `Comment ${this.all.indexOf(comment) + 1} · ${this.describe(comment)}`;
    byId("editor-text").value = comment.text;
    byId("editor-author").value = comment.author;
    byId("editor").hidden = false;
    this.placeEditor();
    byId("editor").scrollIntoView({ block: "nearest" });
    byId("editor-text").focus();
  }

  /** Puts the editor under its pin, and within the page's width. */
  placeEditor() {
    const editor = byId("editor");
    const [x, y] = this.edited.spot;
    const { left, top, width, height } = this.places[this.edited.place].viewer.box.getBoundingClientRect();
    const most_px = document.documentElement.clientWidth - editor.offsetWidth - EDITOR_MARGIN_PX;
    editor.style.left = `${clamp(left + x * width, EDITOR_MARGIN_PX, most_px)}px`;
    editor.style.top = `${scrollY + top + y * height + EDITOR_MARGIN_PX}px`;
  }

  /** Closes the editor, and drops its comment if that has no text. */
  closeEditor() {
    if (this.edited === null) return;
    this.edited = this.chosen = null;
    this.all = this.written();
    byId("editor").hidden = true;
    this.store(this.isUnsaved);
    this.draw();
  }

  describe(comment) {
    const { picture, viewer, subjectName } = this.places[comment.place];
    return [subjectName, viewer.describe(picture)].filter(Boolean).join(" · ");
  }

  drawPins(viewer) {
    const pins = this.all.flatMap((comment, index) => {
      const [x, y] = comment.spot;
      if (viewer.pictureAt(comment.spot) !== this.places[comment.place].picture) return [];
      const attributes = { class: "pin", title: comment.text, "aria-label": `Edit comment ${index + 1}` };
      const pin = button(attributes, () => this.openEditor(comment), `${index + 1}`);
      pin.classList.toggle("chosen", comment === this.chosen);
      pin.classList.toggle("leftward", x > 0.85);
      Object.assign(pin.style, { left: `${100 * x}%`, top: `${100 * y}%` });
      return [pin];
    });
    viewer.pins.replaceChildren(...pins);
  }

  listItem(comment) {
    const about = element("small", {}, [comment.author, this.describe(comment)].filter(Boolean).join(" · "));
    const words = element("span", {}, element("span", { class: "text" }, comment.text), about);
    const number = element("span", { class: "number" }, `${this.all.indexOf(comment) + 1}`);
    const edit = () => {
      this.visit(comment);
      this.openEditor(comment);
    };
    const visitButton = button({ class: "visit" }, () => this.visit(comment), number, words);
    return element("li", {}, visitButton, button({ class: "edit" }, edit, "Edit"));
  }

  draw(message = "") {
    const written = this.written();
    const count = written.length;
    for (const viewer of this.viewers) this.drawPins(viewer);
    byId("comment-list").replaceChildren(...written.map((comment) => this.listItem(comment)));
    byId("bar").classList.toggle("aside", this.edited !== null);
    byId("no-comments").hidden = count > 0;
    byId("save").hidden = byId("show-comments").hidden = count === 0;
    byId("show-comments").textContent = count === 1 ? "1 comment" : `${count} comments`;
    const verb = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
    byId("status").textContent = message || (count === 0 ? `${verb} any picture to pin a comment.` : "");
  }

  /** Returns a comment as Maquette reads it. */
  toSaved({ author, text, place, spot }) {
    const { view, size_px, corner_m, right_m, down_m } = this.places[place].picture;
    const [x, y] = spot.map((share, axis) => share * size_px[axis]);
    const point_m = corner_m.map((corner, axis) => corner + x * right_m[axis] + y * down_m[axis]);
    return { author: wellFormed(author), text: wellFormed(text.trim()), view, point_m };
  }

  save() {
    this.closeEditor();
    const file = { maquette_comments: 1, comments: this.all.map((comment) => this.toSaved(comment)) };
    const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
    // The browser replaces any character that a file's name may not have.
    element("a", { href, download: `${this.title}-comments.json` }).click();
    this.store(false);
    this.draw("Now send the saved file back to the artist.");
  }
}
