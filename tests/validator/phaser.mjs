// Loads a sheet with Phaser's own loader, plays each of its animations, and prints the frames that
// a sprite showed, as JSON. The arguments are the PNG and the JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { JSDOM } from "jsdom";

const [picturePath, jsonPath] = process.argv.slice(2);
const asUrl = (type, path) => `data:${type};base64,${readFileSync(path, "base64")}`;
const { window } = new JSDOM("", { pretendToBeVisual: true, runScripts: "outside-only" });

// There is no canvas and no decoder here, so a picture is only the size in its header.
window.focus = () => {};
window.HTMLCanvasElement.prototype.getContext = (kind) =>
  kind === "2d" ? new Proxy({}, { get: () => () => ({ data: [] }) }) : null;
Object.defineProperty(window.HTMLImageElement.prototype, "src", {
  set(url) {
    const header = Buffer.from(url.split(",")[1], "base64");
    [this.width, this.height] = [16, 20].map((at) => header.readUInt32BE(at));
    setTimeout(() => this.onload());
  },
});
window.eval(readFileSync(createRequire(import.meta.url).resolve("phaser").replace(/src.phaser\.js$/, "dist/phaser.js"), "utf8"));

const scene = {
  preload() {
    this.load.aseprite("sheet", asUrl("image/png", picturePath), asUrl("application/json", jsonPath));
  },
  create() {
    const sprite = this.add.sprite(0, 0, "sheet");
    const played = this.anims.createFromAseprite("sheet").map(({ key, duration }) => {
      sprite.play(key);
      const shown = new Set();
      for (let ms = 0; sprite.anims.isPlaying; ms++) {
        shown.add(sprite.frame);
        sprite.anims.update(ms, 1);
      }
      const rects = [...shown].map((it) => ({ x: it.cutX, y: it.cutY, w: it.cutWidth, h: it.cutHeight }));
      return { name: key, duration_ms: duration, rects };
    });
    console.log(JSON.stringify(played));
    process.exit();
  },
};
new window.Phaser.Game({ type: window.Phaser.HEADLESS, banner: false, audio: { noAudio: true }, scene });
setTimeout(() => process.exit(1), 60_000);
