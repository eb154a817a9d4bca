// The Animate step on one device.

import { readFileSync } from "node:fs";
import { addPuppet, apart, movedIn, openStage, plus, PUPPET, savedLayers, type Device } from "./stage";
import { expect, test, type Studio } from "./studio";

test.use({ viewport: { width: 820, height: 700 }, hasTouch: true });
test.beforeEach(({ studio }) => addPuppet(studio));

test("every finger drags a handle, a drag outside moves the figure, and a pinch zooms", async ({ studio, page }) => {
  const device = await openStage(studio, page);
  const { fingers } = device;
  const names = ["left hand", "right hand", "left foot", "hips"];
  const spots = async () => (await device.rests(), Promise.all(names.map((name) => device.spot(name))));
  const rest = await spots();
  const shoulders = [await device.spot("left shoulder"), await device.spot("right shoulder"), rest[3]];
  // Towards the body, so that all are within the bones' reach.
  const aims = shoulders.map((to, at) => plus(rest[at], (to.x - rest[at].x) / 4, (to.y - rest[at].y) / 4));
  await fingers.down({ ...rest.slice(0, 3) });
  await fingers.move({ ...aims });
  await expect(device.stage.locator("[data-holder=Host]")).toHaveCount(3);
  await fingers.up();
  const posed = await spots();
  [...aims, rest[3]].forEach((aim, at) => expect(apart(posed[at], aim), names[at]).toBeLessThan(1));

  const outside = await device.outside();
  await fingers.drag(outside, plus(outside, 50, -20));
  const moved = await spots();
  moved.forEach((spot, at) => expect(apart(spot, plus(posed[at], 50, -20))).toBeLessThan(1));

  await fingers.pinch(plus(outside, 50, 0), 80, 40);
  const zoomed = await spots();
  expect(apart(zoomed[0], zoomed[1]) / apart(moved[0], moved[1])).toBeCloseTo(0.5, 2);
  await device.tap("Zoom back");
  await device.tap("Stand");
  await expect.poll(spots).toEqual(rest);
});

test("the mouse, a pen and the keys move handles too", async ({ studio, page }) => {
  const device = await openStage(studio, page);
  const cdp = await page.context().newCDPSession(page);
  for (const [name, pointerType] of [
    ["left foot", "mouse"],
    ["right foot", "pen"],
  ] as const) {
    const from = await device.spot(name);
    const to = plus(from, 0, -20);
    const event = { pointerType, button: "left", buttons: 1, clickCount: 1 } as const;
    await cdp.send("Input.dispatchMouseEvent", { ...event, type: "mousePressed", ...from });
    await cdp.send("Input.dispatchMouseEvent", { ...event, type: "mouseMoved", ...to });
    await cdp.send("Input.dispatchMouseEvent", { ...event, type: "mouseReleased", ...to, buttons: 0 });
    await device.rests();
    expect(apart(await device.spot(name), to), pointerType).toBeLessThan(1);
  }
  const head = await device.spot("head");
  await device.mark("whole puppet").press("ArrowRight");
  await expect.poll(async () => apart(await device.spot("head"), plus(head, 12, 0))).toBeLessThan(0.5);
});

test("layers are recorded over each other, muted, redone and undone", async ({ studio, page }) => {
  const device = await openStage(studio, page);
  const moved = () => savedLayers(studio).map(movedIn);
  const layer = (name: string) => page.getByRole("listitem", { name });
  const rest = await device.spot("left foot");
  const lift = async () => rest.y - (await device.spot("left foot")).y;
  const perform = async (name: string) => {
    await device.onAir();
    await device.drag(name, 0, -25);
  };

  await device.tap("Record");
  await expect(page.getByRole("timer", { name: "Count-in" })).toBeVisible();
  await perform("left foot");
  await device.tap("Stop");
  await expect.poll(moved).toEqual([["left_foot"]]);
  await expect.poll(lift).toBeCloseTo(0, 0);

  await device.tap("Record");
  // A hand has no close neighbour to be caught in its place while the first layer moves the body.
  await perform("right hand");
  await expect.poll(lift, "the first layer plays meanwhile").toBeCloseTo(25, 0);
  await device.tap("Stop");
  await expect.poll(moved).toEqual([["left_foot"], ["right_hand"]]);

  await layer("Layer 2").getByRole("button", { name: "Record again" }).tap();
  await perform("left hand");
  await expect.poll(lift).toBeCloseTo(25, 0);
  await device.tap("Stop");
  await expect.poll(moved).toEqual([["left_foot"], ["left_hand"]]);

  await page.getByRole("slider", { name: "Time" }).press("End");
  await expect.poll(lift).toBeCloseTo(25, 0);
  await layer("Layer 1").getByRole("button", { name: "Mute" }).tap();
  await expect.poll(lift).toBeLessThan(3);
  expect(savedLayers(studio)[0].muted).toBe(true);
  await layer("Layer 1").getByRole("button", { name: "Throw away" }).tap();
  await expect.poll(moved).toEqual([["left_hand"]]);
  await expect(layer("Layer 1")).toBeHidden();
  await page.getByRole("button", { name: /^Undo/ }).last().tap();
  await expect(layer("Layer 1")).toBeVisible();
  await expect.poll(moved).toEqual([["left_foot"], ["left_hand"]]);
});

test("a recording is kept when the host's page goes", async ({ studio, page }) => {
  const device = await openStage(studio, page);
  await device.tap("Record");
  await device.onAir();
  await device.drag("head", 15, 0);
  await page.goto("about:blank");
  await expect.poll(() => savedLayers(studio).map(movedIn)).toEqual([["head"]]);
});

/** How much of the figure on the screen and the figure in a still coincide, once each is cropped to its bounds. */
async function overlapWith(device: Device, studio: Studio, still: string) {
  const style =
    ".stage { background: #f0f !important; border-radius: 0 } .stage > :not(canvas) { display: none !important }";
  const box = (await device.stage.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const clip = { x: box.x + 20, y: box.y + 2, width: box.width - 40, height: box.height - 4 };
  const pictures = [await device.page.screenshot({ style, clip }), readFileSync(studio.path(still))];
  return device.page.evaluate(
    async (encoded) => {
      const SIDE = 200;
      const silhouette = async (base64: string) => {
        const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
        await image.decode();
        const { width, height } = image;
        const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, width, height);
        const inside = (at: number) => 510 - data[4 * at] - data[4 * at + 2] + data[4 * at + 1] > 150;
        let [left, right, top, bottom] = [width, 0, height, 0];
        for (let at = 0; at < width * height; at++) {
          if (!inside(at)) continue;
          const [x, y] = [at % width, Math.floor(at / width)];
          [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
        }
        const along = (from: number, to: number, part: number) => Math.round(from + ((to - from) * part) / SIDE);
        return Array.from({ length: SIDE * SIDE }, (_, at) =>
          inside(along(top, bottom, Math.floor(at / SIDE)) * width + along(left, right, at % SIDE)),
        );
      };
      const [a, b] = await Promise.all(encoded.map(silhouette));
      return a.filter((is, at) => is && b[at]).length / a.filter((is, at) => is || b[at]).length;
    },
    pictures.map((bytes) => bytes.toString("base64")),
  );
}

test("a mocap clip is a layer, which the shader draws as the command line does", async ({ studio, page }) => {
  const device = await openStage(studio, page);
  await device.tap("Moves");
  await device.tap("Walk");
  await device.tap("Pause");
  expect(movedIn(savedLayers(studio)[0])).toEqual(expect.arrayContaining(["left_foot", "right_knee", "left_hand"]));
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await page.getByRole("slider", { name: "Time" }).press("Home");
  await expect(page.getByRole("slider", { name: "Time" })).toHaveValue("0");
  for (const time of ["0", "0.3"])
    studio.gambol(
      "puppet",
      "render",
      PUPPET,
      "-o",
      `${time}.png`,
      "--time",
      time,
      "--background",
      "#ff00ff",
      "--height",
      "500",
    );
  await expect.poll(async () => (await device.rests(), overlapWith(device, studio, "0.png"))).toBeGreaterThan(0.95);
  expect(await overlapWith(device, studio, "0.3.png"), "another moment").toBeLessThan(0.9);

  // As a tablet does to a page that sleeps.
  await device.stage.locator("canvas").evaluate(async (canvas: HTMLCanvasElement) => {
    const graphics = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
    canvas.addEventListener("webglcontextlost", () => setTimeout(() => graphics?.restoreContext()));
    graphics?.loseContext();
    await new Promise((done) => canvas.addEventListener("webglcontextrestored", done));
  });
  await expect.poll(() => overlapWith(device, studio, "0.png")).toBeGreaterThan(0.95);
});
