// Uses a review page in Chromium as its reader would, on a desktop and on a phone, and fails at the first
// thing that is wrong. The arguments are the page, whose first subject must have a comparison, and the path
// to which the desktop's comments are saved.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const COMMENT = 'Too <b>wide</b> & "flat"';
const TURNTABLE_COMMENT = "The back needs more detail.";
const FLAGS = [
  "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
];
const DEVICES = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true },
};

const [pagePath, commentsPath] = process.argv.slice(2);
assert(commentsPath, "Usage: node review.mjs PAGE.html COMMENTS.json");
const { subjects } = JSON.parse(readFileSync(pagePath, "utf8").match(/id="data">(.*?)<\/script>/s)[1]);
const [subject] = subjects;
assert(subject.comparison, "The page's first subject has no comparison.");

/** Waits until a function returns true in the page, and fails with the message if it never does. */
const expect = (page, message, condition, argument) =>
  page.waitForFunction(condition, argument).catch((cause) => Promise.reject(new Error(message, { cause })));

/** Brings an element to the middle of the window, and returns where a spot of it is, given in shares. */
async function pointOn(page, selector, [x, y]) {
  const target = page.locator(selector).first();
  await target.evaluate((it) => it.scrollIntoView({ block: "center" }));
  const box = await target.boundingBox();
  return { x: box.x + x * box.width, y: box.y + y * box.height };
}

async function drag({ page, hasTouch }, selector, fromShare, toShare) {
  const from = await pointOn(page, selector, [fromShare, 0.3]);
  const to = await pointOn(page, selector, [toShare, 0.3]);
  if (!hasTouch) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 4 });
    return page.mouse.up();
  }
  const session = await page.context().newCDPSession(page);
  // The events are dated as a slow drag. A quick one would be a fling, and the next tap would only stop it.
  let timestamp = Date.now() / 1000 - 2;
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: (timestamp += 0.3) });
  await touch("touchStart", from);
  for (const share of [0.25, 0.5, 0.75, 1]) await touch("touchMove", { x: from.x + share * (to.x - from.x), y: from.y });
  await touch("touchEnd");
}

async function pin({ page, hasTouch }, selector, spot, text) {
  const { x, y } = await pointOn(page, selector, spot);
  await (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  await expect(page, `A click on ${selector} opened no comment.`, () => document.activeElement.id === "editor-text");
  await checkWidth(page);
  await page.keyboard.insertText(text);
  await page.click("#editor-done");
}

async function checkWidth(page) {
  const width_px = await page.evaluate(() => document.documentElement.scrollWidth);
  assert(width_px <= page.viewportSize().width, `The page scrolls sideways: it is ${width_px} px wide.`);
}

async function checkBoard(page) {
  const shown = await page.locator(".cell img").evaluateAll((images) =>
    images.map((it) => it.getBoundingClientRect()).map((it) => [it.width, it.height].map((px) => px * devicePixelRatio)),
  );
  const wanted = subject.board.flatMap(({ before, after }) => (before ? [before, after] : [after]));
  assert.equal(shown.length, wanted.length, "The board has the wrong number of cells.");
  wanted.forEach(({ size_px }, index) => {
    const isTrue = size_px.every((px, axis) => Math.abs(px - shown[index][axis]) < 0.1);
    assert(isTrue, `A cell of ${size_px.join(" by ")} px covers ${shown[index].join(" by ")} device pixels.`);
  });
}

/** Checks that the page has only its own two scripts, its own pictures, and nothing that text could have made. */
async function checkText(page) {
  const strays = "b, iframe, svg, [onerror], [onload], img:not(.viewer > img), script:not(body > script)";
  assert.equal(await page.locator(strays).count(), 0, "Some text became an element.");
  assert.equal(await page.locator("script").count(), 2, "Some text became a script.");
  const notes = await page.locator(".note").allTextContents();
  assert.equal(notes.join(""), subject.note, "The note is not shown as it was written.");
}

async function checkClip(page) {
  await pointOn(page, ".clip", [0.5, 0.5]);
  const first = await page.locator(".clip img").first().getAttribute("src");
  await expect(page, "The clip does not play.", (src) => document.querySelector(".clip img").src !== src, first);
}

function checkComment(comment, text, picture, spot, slack_px) {
  assert.equal(comment?.text, text, "A saved comment has the wrong text.");
  assert.deepEqual(comment.view, picture.view, "A saved comment has the wrong view.");
  const { size_px, corner_m, right_m, down_m } = picture;
  const [x, y] = spot.map((share, axis) => share * size_px[axis]);
  const miss_m = corner_m.map((corner, axis) => corner + x * right_m[axis] + y * down_m[axis] - comment.point_m[axis]);
  const miss_px = Math.hypot(...miss_m) / Math.hypot(...right_m);
  assert(miss_px <= slack_px, `A saved comment is ${miss_px} px from where it was pinned.`);
}

/** Goes through the page on one device, and returns the text of the comments file. */
async function review(browser, device) {
  const page = await (await browser.newContext(device)).newPage();
  const reader = { page, hasTouch: device.hasTouch };
  const faults = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()));
  const checkFaults = () => assert.deepEqual(faults, [], `The page had an error or made a request: ${faults}`);
  await page.goto(pathToFileURL(pagePath).href);
  checkFaults();
  await checkWidth(page);
  await checkBoard(page);
  if (subject.clips.length > 0) await checkClip(page);

  await drag(reader, ".wipe", 0.5, 0.2);
  await expect(page, "Dragging does not move the wipe.", () => {
    const [wipe, divider] = [".wipe", ".divider"].map((it) => document.querySelector(it).getBoundingClientRect());
    return Math.abs((divider.x - wipe.x) / wipe.width - 0.2) < 0.02;
  });
  assert(await page.isHidden("#editor"), "A drag pinned a comment.");
  await pin(reader, ".wipe", [0.5, 0.5], COMMENT);

  const turned = subject.turntable[Math.round(subject.turntable.length / 4)];
  const showsTurned = (src) => document.querySelector(".turntable img").src === src;
  await drag(reader, ".turntable", 0.25, 0.5);
  await expect(page, "Dragging does not turn the turntable by a quarter.", showsTurned, turned.src);
  await pin(reader, ".turntable", [0.5, 0.4], TURNTABLE_COMMENT);

  let hasWarned = false;
  page.on("dialog", (dialog) => {
    hasWarned ||= dialog.type() === "beforeunload";
    dialog.accept();
  });
  await page.reload();
  assert(hasWarned, "Leaving with unsaved comments gave no warning.");
  const listed = await page.locator("#comment-list .text").allTextContents();
  assert.deepEqual(listed, [COMMENT, TURNTABLE_COMMENT], "The comments did not survive a reload.");
  await page.locator("#comment-list .visit").last().click();
  await expect(page, "A listed comment does not lead to its frame.", showsTurned, turned.src);
  await checkText(page);
  await checkWidth(page);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const saved = readFileSync(await download.path(), "utf8");
  const { maquette_comments, comments } = JSON.parse(saved);
  assert.deepEqual([maquette_comments, comments.length], [1, 2], "The saved file has the wrong version or length.");
  const slack_px = device.hasTouch ? 4 : 0.1;
  checkComment(comments[0], COMMENT, subject.comparison.after, [0.5, 0.5], slack_px);
  checkComment(comments[1], TURNTABLE_COMMENT, turned, [0.5, 0.4], slack_px);
  checkFaults();
  await page.context().close();
  return saved;
}

const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
assert(executablePath, "There is no `chromium` on the PATH.");
const browser = await chromium.launch({ executablePath, args: FLAGS });
for (const [name, device] of Object.entries(DEVICES)) {
  try {
    const saved = await review(browser, device);
    if (name === "desktop") writeFileSync(commentsPath, saved);
  } catch (error) {
    console.error(`On the ${name}: ${error.message}`);
    process.exitCode = 1;
    break;
  }
}
await browser.close();
