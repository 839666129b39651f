// Lays out the page from the data that `pictures.rs` wrote. This follows `viewers.js` and `comments.js`.

const paragraph = (text) => element("p", {}, text);

// A *part* of a subject is {title, words, pictures, viewers, isWide}. Its words and pictures are elements.

function comparisonPart({ comparison }) {
  if (!comparison) return null;
  const wipe = new Wipe(comparison);
  const isNamed = comparison.before_name.toLowerCase() !== "before";
  const advice = "Drag across the picture to compare.";
  const naming = isNamed ? ` The earlier version is “${comparison.before_name}”.` : "";
  const changes = element("ul", { class: "changes" }, ...comparison.changes.map(changeItem));
  return { title: "What changed", words: [paragraph(advice + naming), changes], pictures: [wipe.box], viewers: [wipe] };
}

function changeItem({ text, colors }) {
  const chip = (color) => {
    const made = element("span", { class: "chip", title: color });
    made.style.backgroundColor = color;
    return made;
  };
  const chips = colors ? element("span", { class: "chips" }, chip(colors[0]), "→", chip(colors[1])) : null;
  return element("li", {}, element("span", {}, text), chips);
}

function turntablePart(subject) {
  const turntable = new Turntable(subject.turntable);
  return {
    title: "From every side",
    words: [paragraph("Drag the picture sideways to turn the figure.")],
    pictures: [turntable.box, element("div", { class: "controls" }, turntable.slider)],
    viewers: [turntable],
  };
}

/** Returns black or white, whichever is easier to read on a colour that is written as #rrggbb. */
function inkOn(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
}

function boardPart({ board, board_note, background }) {
  if (board.length === 0) return null;
  const viewers = [];
  const figures = board.map(({ captions, before, after }) => {
    const sides = before ? [[before, "Before"], [after, "After"]] : [[after, null]];
    const cells = sides.map(([picture, side]) => {
      const cell = new Cell(["True size", captions[0], side?.toLowerCase()].filter(Boolean).join(", "), picture);
      viewers.push(cell);
      return element("div", {}, cell.box, side);
    });
    const caption = element("figcaption", {}, ...captions.map((text) => element("div", {}, text)));
    return element("figure", {}, element("div", { class: "pair" }, ...cells), caption);
  });
  const panel = element("div", { class: "board" }, ...figures);
  Object.assign(panel.style, { backgroundColor: background, color: inkOn(background) });
  return { title: "As a player sees it", words: [paragraph(board_note)], pictures: [panel], viewers, isWide: true };
}

function clipsPart(subject) {
  if (subject.clips.length === 0) return null;
  const clips = subject.clips.map((clip) => new Clip(clip));
  return {
    title: "In motion",
    words: [paragraph("Each clip plays at its true speed. Drag its slider to go through it frame by frame.")],
    pictures: [element("div", { class: "clips" }, ...clips.map((clip) => clip.card))],
    viewers: clips,
  };
}

function heading({ title, height, note }) {
  const noteParagraph = note ? element("p", { class: "note" }, note) : null;
  const heightParagraph = element("p", { class: "height" }, `It stands ${height} tall.`);
  return element("header", {}, element("h1", {}, title), heightParagraph, noteParagraph);
}

/** Lays out one subject. Its heading shares the opening spread with its first part. */
function layOut(subject) {
  const parts = [comparisonPart, turntablePart, boardPart, clipsPart].map((make) => make(subject)).filter(Boolean);
  const spreads = parts.map((part, index) => {
    const words = element("div", { class: "words" }, element("h2", {}, part.title), ...part.words);
    const pictures = element("div", { class: "pictures" }, ...part.pictures);
    return index === 0
      ? element("section", { class: "spread opening" }, heading(subject), pictures, words)
      : element("section", { class: part.isWide ? "spread wide" : "spread" }, words, pictures);
  });
  return { article: element("article", {}, ...spreads), viewers: parts.flatMap((part) => part.viewers) };
}

function start() {
  const data = byId("data").textContent;
  const { title, subjects } = JSON.parse(data);
  const hasSeveral = subjects.length > 1;
  const layouts = subjects.map(layOut);
  const tabs = subjects.map((subject, index) => button({}, () => show(index), subject.title));
  const show = (shown) => {
    const { article } = layouts[shown];
    if (!article.isConnected) byId("subject").replaceChildren(article);
    tabs.forEach((tab, index) => tab.setAttribute("aria-current", index === shown));
  };
  const places = layouts.flatMap(({ viewers }, index) => {
    const common = { subjectName: hasSeveral ? subjects[index].title : "", showSubject: () => show(index) };
    return viewers.flatMap((viewer) => viewer.pictures.map((picture) => ({ picture, viewer, ...common })));
  });

  document.title = `${title}: a review`;
  byId("switcher").append(...tabs);
  byId("switcher").hidden = !hasSeveral;
  followPixelRatio();
  new Comments(title, storageKey(data), places);
  show(0);
  byId("page").hidden = false;
}

start();
