// The puppet theatre's frame and its steps Cut out, Rig and Export. Places are pixels of the example photo.

import type { Page } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { Fingers } from "./fingers";
import { corpus, dropFiles, expect, NETWORK_NAME, test, type Studio } from "./studio";
import {
  button,
  choosePicture,
  figureMask,
  isInFigure,
  isShownAsFigure,
  middleOf,
  onPhoto,
  pixelsOf,
  savedPuppet,
  type PuppetFile,
} from "./theatre";

type At = [x: number, y: number];
const EAR: At = [475, 280];
const BELLY: At = [600, 770];
const PAPER: At = [200, 300];

const point = (page: Page, name: string) => button(page, `Point ${name}`);
const namesOf = (puppet: PuppetFile) => puppet.rig?.handles.handles.map(({ name }) => name) ?? [];

function makeCat(studio: Studio, ...flags: string[]) {
  studio.gambol("puppet", "example", "-o", "cat.jpg");
  studio.gambol("puppet", "new", "cat.jpg", "-o", "cat.puppet", ...flags);
}

async function mouseDrag(page: Page, from: At, to: At) {
  const [start, end] = [await onPhoto(page, ...from), await onPhoto(page, ...to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

test.describe("on a tablet", () => {
  test.use({ hasTouch: true, viewport: { width: 1024, height: 768 } });

  test("photo to film by touch alone", async ({ page, studio }) => {
    studio.gambol("puppet", "example", "-o", "cat.jpg");
    const token = await studio.startForTablet();
    await page.goto(`http://${NETWORK_NAME}:${new URL(studio.address).port}/?token=${token}`);
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
    const fingers = await Fingers.on(page);
    const saved = () => savedPuppet(page, studio, "cat.puppet");
    await choosePicture(page, "Pick a picture", studio.path("cat.jpg"));

    await test.step("cut out", async () => {
      await expect.poll(() => isShownAsFigure(page, ...EAR)).toBe(true);
      expect(await isShownAsFigure(page, ...PAPER)).toBe(false);
      await expect(page.getByRole("tablist", { name: "Workspaces" })).toBeHidden();
      const sheet = page.getByTestId("sheet");
      const before = await sheet.boundingBox();
      await fingers.pinch(await onPhoto(page, ...EAR), 80, 200);
      await expect
        .poll(async () => Number((await sheet.boundingBox())?.width) / Number(before?.width))
        .toBeCloseTo(2.5, 1);

      await button(page, "Remove").tap();
      await fingers.drag(await onPhoto(page, 440, 330), await onPhoto(page, ...EAR), await onPhoto(page, 540, 290));
      await expect.poll(() => isShownAsFigure(page, ...EAR)).toBe(false);
      const cut = await saved();
      expect(
        cut.cut.strokes.map(({ inside }) => inside),
        "the pinch drew nothing",
      ).toEqual([false]);
      expect([isInFigure(cut, ...EAR), isInFigure(cut, ...BELLY)]).toEqual([false, true]);
      await button(page, "Undo").tap();
      await expect.poll(() => isShownAsFigure(page, ...EAR)).toBe(true);
      await button(page, "Background").tap();
      await button(page, "Blue").tap();
      await button(page, "Next").tap();
    });

    await test.step("rig", async () => {
      await button(page, "Yes!").tap();
      await fingers.tap(await onPhoto(page, ...BELLY));
      await button(page, "Wobble").tap();
      const { rig } = await saved();
      expect(rig?.handles.handles.at(-1)).toMatchObject({ name: "dot1", floppy: 0.5 });
      expect(rig?.handles.bones).toContainEqual(["left_elbow", "left_hand"]);
      await button(page, "Next").tap();
    });

    await test.step("animate", async () => {
      await expect(page.getByRole("group", { name: "Stage" })).toHaveAttribute("aria-busy", "false");
      const [left, right] = [await middleOf(button(page, "left hand")), await middleOf(button(page, "right hand"))];
      await button(page, "Record").tap();
      await page.getByRole("timer", { name: "Recording" }).waitFor();
      await fingers.down({ 0: left, 1: right });
      await fingers.move({ 0: { x: left.x, y: left.y - 130 }, 1: { x: right.x, y: right.y - 130 } }, 10);
      await fingers.up();
      await button(page, "Stop").tap();
      await expect(button(page, "Undo")).toHaveAttribute("title", /^Undo (?!the point's setting)/);
      await button(page, "Next").tap();
    });

    await test.step("export", async () => {
      await button(page, "Make my film").tap();
      const film = page.getByLabel("Your film", { exact: true });
      await expect
        .poll(() => film.evaluate((video: HTMLVideoElement) => video.currentTime), { timeout: 120_000 })
        .toBeGreaterThan(0);
      const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save it").tap()]);
      expect(download.suggestedFilename()).toMatch(/^cat\.(mp4|webm)$/);
      const taken = await download.path();
      expect(readFileSync(taken).equals(readFileSync(studio.path(download.suggestedFilename())))).toBe(true);

      const frames = pixelsOf(taken, 60, 80);
      const [first, last] = [frames.subarray(0, 60 * 80 * 4), frames.subarray(-60 * 80 * 4)];
      // The codec moves a flat colour by a few levels.
      for (const [channel, blue] of [160, 216, 255].entries()) expect(Math.abs(first[channel] - blue)).toBeLessThan(8);
      const changedOn = (side: number) =>
        first.filter((level, at) => Math.floor(at / 4 / 30) % 2 === side && Math.abs(level - last[at]) > 50).length;
      expect(Math.min(changedOn(0), changedOn(1)), "both arms move").toBeGreaterThan(20);
    });
  });

  test("a phone's sideways photo is cut upright, and kept small", async ({ page, studio }) => {
    const photo = corpus("drawings/photo-garlic.jpg");
    // Only a phone's or a tablet's browser has this.
    await page.addInitScript(() => Object.assign(HTMLInputElement.prototype, { capture: "" }));
    await studio.open(page, "puppet");
    await expect(page.locator("input[capture=environment]")).toHaveCount(1);
    await choosePicture(page, "Take a photo", photo);
    const puppet = await savedPuppet(page, studio, "photo-garlic.puppet");
    expect(puppet.size).toEqual([1536, 2048]);
    const truth = pixelsOf(corpus("drawings/photo-garlic.mask.png"), 300, 400);
    const pairs = figureMask(puppet, 300, 400).map((found, at) => [found, truth[4 * at] > 127]);
    const overlap = pairs.filter(([a, b]) => a && b).length / pairs.filter(([a, b]) => a || b).length;
    expect(overlap).toBeGreaterThan(0.9);

    await button(page, "Turn").tap();
    expect((await savedPuppet(page, studio, "photo-garlic.puppet")).size).toEqual([2048, 1536]);
  });

  test("every button is large and in view, on a phone too", async ({ page, studio }) => {
    makeCat(studio, "--motion", "walk", "--duration", "0.5");
    await studio.open(page, "puppet");
    const misfits = () =>
      page.locator(".puppet-theatre button:not(.theatre-card, .stage-mark):visible").evaluateAll((all) =>
        all.flatMap((each) => {
          const { width, height, left, top, right, bottom } = each.getBoundingClientRect();
          const fits =
            Math.min(width, height) >= 44 && Math.min(left, top) >= 0 && right <= innerWidth && bottom <= innerHeight;
          return fits ? [] : [each.ariaLabel];
        }),
      );
    for (const [press, then] of [
      ["", "cat"],
      ["Cut out", "Keep"],
      ["Background", "Blue"],
      ["Rig", "Bone"],
      ["Magic", "Yes!"],
      ["Animate", "left hand"],
      ["Export", "Film"],
    ]) {
      if (press === "Cut out") await studio.open(page, "puppet?file=cat.puppet&step=rig");
      if (press) await button(page, press).tap();
      await button(page, then).waitFor();
      for (const [width, height] of [
        [390, 844],
        [844, 390],
        [768, 1024],
        [1024, 768],
      ]) {
        await page.setViewportSize({ width, height });
        await expect.poll(misfits, { message: `beside ${then} at ${width} by ${height}` }).toEqual([]);
      }
    }
  });
});

test("points and bones by mouse and keys, each undone in turn", async ({ page, studio }) => {
  await studio.open(page, "puppet");
  await button(page, "Try our cat").click();
  await button(page, "Rig").click();
  await button(page, "No").click();
  const saved = () => savedPuppet(page, studio, "cat.puppet");
  const click = (...at: At) => mouseDrag(page, at, at);

  await click(...(PAPER.map((each) => each / 2) as At));
  await expect(page.getByRole("alert")).toHaveText("Points go on your drawing");
  await button(page, "Bone").click();
  await click(600, 880);
  await click(600, 620);
  await mouseDrag(page, [600, 620], [890, 840]);
  await mouseDrag(page, [890, 840], [600, 880]);
  const joined = [
    ["dot1", "dot2"],
    ["dot2", "dot3"],
    ["dot3", "dot1"],
  ];
  expect((await saved()).rig?.handles.bones).toEqual(joined);

  await button(page, "Rub out").click();
  await click(745, 860);
  expect((await saved()).rig?.handles.bones).toEqual(joined.slice(0, 2));
  await button(page, "Point").click();
  await mouseDrag(page, [600, 620], [600, 460]);
  await button(page, "Stay put").click();
  const moved = (await saved()).rig?.handles.handles[1];
  expect(moved?.pinned).toBe(true);
  expect(Math.hypot(Number(moved?.at[0]) - 600, Number(moved?.at[1]) - 460)).toBeLessThan(5);
  await page.keyboard.press("Delete");
  expect((await saved()).rig?.handles).toMatchObject({ handles: [{ name: "dot1" }, { name: "dot3" }], bones: [] });

  await button(page, "Cut out").click();
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+Z");
  expect((await saved()).rig?.handles.bones).toEqual(joined);
  await expect(point(page, "dot2"), "undo turns to the step that it changed").toBeVisible();
  await button(page, "Redo").click();
  expect((await saved()).rig?.handles.bones).toEqual(joined.slice(0, 2));
});

test("a new cut and a new rig keep the recording, also through a crash", async ({ page, studio, errors }) => {
  makeCat(studio, "--motion", "walk", "--duration", "0.5");
  await studio.open(page, "puppet?file=cat.puppet&step=cut");
  const saved = () => savedPuppet(page, studio, "cat.puppet");
  const before = await saved();

  await button(page, "Remove").click();
  const input = await page.context().newCDPSession(page);
  const pen = { pointerType: "pen", button: "left", clickCount: 1 } as const;
  await input.send("Input.dispatchMouseEvent", { type: "mousePressed", ...pen, ...(await onPhoto(page, 440, 300)) });
  const palm = await Fingers.on(page);
  await palm.down({ 0: await onPhoto(page, ...BELLY) });
  for (const type of ["mouseMoved", "mouseReleased"] as const)
    await input.send("Input.dispatchMouseEvent", {
      type,
      ...pen,
      buttons: Number(type === "mouseMoved"),
      ...(await onPhoto(page, 520, 260)),
    });
  await palm.up();
  await button(page, "Box").click();
  await mouseDrag(page, [180, 160], [1020, 1440]);
  await button(page, "Rig").click();
  await mouseDrag(page, BELLY, BELLY);
  const after = await saved();
  expect(after.cut.strokes).toHaveLength(1);
  expect(after.cut.box).toHaveLength(4);
  expect([isInFigure(after, ...EAR), isInFigure(after, ...BELLY)]).toEqual([false, true]);
  expect(namesOf(after), "the ear took its point along").toEqual([...namesOf(before).slice(0, -1), "dot1"]);
  expect(after.takes).toEqual(before.takes);

  await button(page, "Magic").click();
  await button(page, "Animal").click();
  await button(page, "Yes!").click();
  const gestures = (puppet: PuppetFile) => puppet.takes[0].layers[0].gestures.map(({ points }) => points);
  const animal = await saved();
  expect(namesOf(animal)).toContain("body");
  expect(gestures(animal)).toEqual(gestures(before));

  await studio.stop("SIGKILL");
  await studio.open(page, "puppet?file=cat.puppet&step=rig");
  errors.length = 0;
  const spot = await middleOf(point(page, "body"));
  const [x, y] = animal.rig?.handles.handles.find(({ name }) => name === "body")?.at ?? [];
  const expected = await onPhoto(page, x, y);
  expect(Math.hypot(spot.x - expected.x, spot.y - expected.y)).toBeLessThan(1);
});

test("a still is the command line's, and no export replaces a file", async ({ page, studio }) => {
  makeCat(studio, "--motion", "walk", "--duration", "0.6");
  studio.write("cat.png", "someone else's");
  await studio.open(page, "puppet?file=cat.puppet&step=cut&view=background");
  await button(page, "Meadow").click();
  expect((await savedPuppet(page, studio, "cat.puppet")).backdrop.kind).toBe("picture");
  await button(page, "Export").click();
  await button(page, "Picture").click();
  await button(page, "Close up").click();
  await page.getByRole("slider", { name: "Moment" }).press("End");
  const time = await page.getByRole("slider", { name: "Moment" }).inputValue();
  await button(page, "Make my picture").click();
  await expect(page.getByText("Here is cat-2.png")).toBeVisible();
  studio.gambol("puppet", "render", "cat.puppet", "-o", "own.png", "--time", time, "--framing", "figure", "--whiten");
  expect(readFileSync(studio.path("cat-2.png")).equals(readFileSync(studio.path("own.png")))).toBe(true);
  expect(studio.read("cat.png")).toBe("someone else's");

  await button(page, "GIF").click();
  await button(page, "Make my GIF").click();
  await expect(page.getByAltText("Your GIF")).toBeVisible();
  expect(pixelsOf(studio.path("cat.gif"), 1, 1)).toHaveLength(4 * 0.6 * 25);
  expect(readdirSync(studio.path(".gambol/films"))).toEqual([]);
});

test("a blank page, a file that is no picture and a damaged puppet each say what to do", async ({ page, studio }) => {
  studio.write("notes.png", "no picture");
  studio.write("broken.puppet", '{"kind": "puppet"}');
  await studio.open(page, "puppet");
  await choosePicture(page, "Pick a picture", studio.path("notes.png"), "click");
  await expect(page.getByRole("alert")).toContainText(/notes\.png: .*PNG/);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await button(page, "broken").click();
  await expect(page.getByText(/broken\.puppet.*size/)).toBeVisible();

  studio.write(".elsewhere/blank.png", await page.screenshot({ clip: { x: 10, y: 100, width: 150, height: 200 } }));
  await dropFiles(page, studio.path(".elsewhere/blank.png"));
  await expect(page.getByRole("alert")).toHaveText("Where is your drawing? Scribble on it");
  await button(page, "Export").click();
  await button(page, "Find it").click();
  await mouseDrag(page, [40, 100], [110, 100]);
  expect(isInFigure(await savedPuppet(page, studio, "blank.puppet"), 75, 100)).toBe(true);
});

test("a file that something else changed is loaded, or asked about", async ({ page, studio }) => {
  makeCat(studio);
  const original = studio.read("cat.puppet");
  await studio.open(page, "puppet?file=cat.puppet&step=cut&view=background");
  await button(page, "Pink").click();
  await savedPuppet(page, studio, "cat.puppet");
  studio.write("cat.puppet", original);
  await expect(button(page, "My paper")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Undo").click();
  await expect(button(page, "Pink")).toHaveAttribute("aria-pressed", "true");

  studio.write("cat.puppet", "half of a file");
  await button(page, "Green").click();
  await expect(page.getByRole("alert")).toContainText("something else has changed cat.puppet");
  expect(studio.read("cat.puppet")).toBe("half of a file");
  await button(page, "Keep mine").click();
  expect((await savedPuppet(page, studio, "cat.puppet")).backdrop.colour).toEqual([160, 230, 170, 255]);
});

test("a computer's camera takes the photo, and is then let go", async ({ page, studio }) => {
  await page.addInitScript(() => {
    navigator.mediaDevices.getUserMedia = async () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
      const stream = canvas.captureStream();
      const context = canvas.getContext("2d") as CanvasRenderingContext2D;
      Object.assign(context, { fillStyle: "white", font: "120px sans-serif" }).fillRect(0, 0, 320, 240);
      Object.assign(context, { fillStyle: "navy" }).fillText("X", 120, 160);
      Object.assign(window, { camera: stream });
      return stream;
    };
  });
  await studio.open(page, "puppet");
  await button(page, "Take a photo").click();
  await button(page, "Snap!").click();
  const puppet = await savedPuppet(page, studio, "drawing.puppet");
  expect(puppet.size).toEqual([320, 240]);
  expect(isInFigure(puppet, 160, 117)).toBe(true);
  expect(await page.evaluate("camera.active")).toBe(false);
});

test("a large WebP keeps its alpha, and a picture of one's own goes behind it", async ({ page, studio }) => {
  const webp = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4096, height: 1024 });
    // White on a clear ground: only its alpha shows it.
    Object.assign(canvas.getContext("2d") as CanvasRenderingContext2D, { fillStyle: "white" }).fill(
      new Path2D("M1600 900L2000 100L2400 900"),
    );
    return canvas.toDataURL("image/webp");
  });
  studio.write("ghost.webp", Buffer.from(webp.split(",")[1], "base64"));
  studio.write("room.png", await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 30 } }));
  await studio.open(page, "puppet");
  await choosePicture(page, "Pick a picture", studio.path("ghost.webp"), "click");
  await button(page, "Background").click();
  await choosePicture(page, "My picture", studio.path("room.png"), "click");
  await expect(button(page, "Undo")).toHaveAttribute("title", "Undo the background");
  const puppet = await savedPuppet(page, studio, "ghost.puppet");
  expect(puppet).toMatchObject({ size: [2048, 512], backdrop: { kind: "picture" } });
  expect([isInFigure(puppet, 1000, 300), isInFigure(puppet, 830, 100)]).toEqual([true, false]);
});

test("a child who skips the rig gets one, and can undo that", async ({ page, studio }) => {
  await studio.open(page, "puppet");
  await button(page, "Try our cat").click();
  await button(page, "Animate").click();
  await expect(button(page, "left hand")).toBeVisible();
  await button(page, "Undo").click();
  await expect(button(page, "Yes!")).toBeEnabled();
  expect((await savedPuppet(page, studio, "cat.puppet")).rig).toBeNull();
});

test("a film that is stopped leaves nothing behind", async ({ page, studio }) => {
  makeCat(studio, "--motion", "walk", "--duration", "20");
  await studio.open(page, "puppet?file=cat.puppet&step=export");
  await button(page, "Make my film").click();
  const drawn = () => page.getByRole("progressbar", { name: "Making your film" }).getAttribute("value");
  await expect.poll(async () => Number(await drawn())).toBeGreaterThan(0);
  await button(page, "Stop").click();
  await expect(button(page, "Make my film")).toBeEnabled();
  await expect.poll(() => readdirSync(studio.path(".gambol/films"))).toEqual([]);
  expect(readdirSync(studio.folder).sort()).toEqual([".gambol", "cat.jpg", "cat.puppet"]);
});
