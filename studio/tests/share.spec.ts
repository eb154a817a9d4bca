// Several devices on one stage. Guests come by a name that is not localhost, so their pages are no secure context.

import type { Page } from "@playwright/test";
import { addPuppet, apart, Device, movedIn, openStage, plus, savedLayers } from "./stage";
import { test as base, expect, NETWORK_NAME, watchErrors } from "./studio";
import { Wire } from "./wires";

type Guest = Device & { wire: Wire; errors: string[] };
type Join = (options?: { role?: "Play" | "Watch"; delay?: number }) => Promise<Guest>;

async function invitationOn(page: Page) {
  await page.getByRole("button", { name: "Invite" }).tap();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  const address = await page.getByLabel("Address", { exact: true }).innerText();
  await page.getByRole("button", { name: "Close" }).tap();
  return address.split("/")[1];
}

const test = base.extend<{ host: Device; join: Join }>({
  host: async ({ studio, page }, use) => {
    addPuppet(studio);
    await studio.start("--share");
    await use(await openStage(studio, page));
  },
  join: async ({ browser, studio, host }, use) => {
    const code = await invitationOn(host.page);
    const guests: Guest[] = [];
    await use(async ({ role = "Play", delay = 0 } = {}) => {
      const wire = await Wire.to(Number(new URL(studio.address).port));
      wire.delay = delay;
      const page = await browser.newPage({ viewport: { width: 390, height: 460 }, hasTouch: true });
      const errors = watchErrors(page);
      await page.goto(`http://${NETWORK_NAME}:${wire.port}/${code}`);
      expect(await page.evaluate(() => isSecureContext)).toBe(false);
      await page.getByRole("button", { name: role }).tap();
      guests.push(Object.assign(await Device.on(page), { wire, errors }));
      return guests[guests.length - 1];
    });
    for (const { page, wire, errors } of guests) {
      await page.context().close();
      wire.close();
      expect(errors).toEqual([]);
    }
  },
});

test.use({
  viewport: { width: 560, height: 720 },
  hasTouch: true,
});

/** Each mark from the hips, in lengths of the spine, which no screen's size or zoom changes. */
async function shapeOn(device: Device) {
  const spots = (await device.pose()).slice(0, -1).map((text) => (text.match(/-?[\d.]+/g) ?? []).map(Number));
  const spine = apart(await device.spot("hips"), await device.spot("neck"));
  return spots.flatMap(([x, y]) => [(x - spots[0][0]) / spine, (y - spots[0][1]) / spine]);
}

async function expectOnePose(host: Device, first: Guest, ...rest: Guest[]) {
  await expect(async () => {
    const [theirs, ours] = [await shapeOn(first), await shapeOn(host)];
    expect(Math.max(...theirs.map((value, at) => Math.abs(value - ours[at])))).toBeLessThan(0.003);
    for (const guest of rest) expect(await guest.pose()).toEqual(await first.pose());
  }).toPass({ timeout: 30_000 });
}

for (const delay of [0, 100])
  test(`three devices make one recording and end in one pose, ${delay} ms away`, async ({ studio, host, join }) => {
    const [arms, legs] = [await join({ delay }), await join({ delay })];
    const rest = await arms.pose();
    const performAll = async () => {
      const outside = await host.outside();
      const grips = [
        { device: arms, spots: [await arms.spot("left hand"), await arms.spot("right hand")] },
        { device: legs, spots: [await legs.spot("left foot"), await legs.spot("right foot")] },
        { device: host, spots: [outside] },
      ];
      await Promise.all(grips.map(({ device, spots }) => device.fingers.down({ ...spots })));
      await Promise.all(
        grips.map(({ device, spots }) => device.fingers.move({ ...spots.map((spot) => plus(spot, 10, -20)) })),
      );
      for (const { device } of grips) await expect(device.stage.locator("[data-holder]")).toHaveCount(5);
      await Promise.all(grips.map(({ device }) => device.fingers.up()));
      await expect(host.stage.locator("[data-holder]")).toHaveCount(0);
    };
    const clicks = await legs.page.evaluateHandle(() => {
      const [times, { start }] = [[] as number[], OscillatorNode.prototype];
      OscillatorNode.prototype.start = function (when = 0) {
        times.push(when);
        start.call(this, when);
      };
      return times;
    });
    await legs.tap("Play");

    await host.tap("Beat");
    await host.tap("Fast");
    await host.tap("Record");
    const starts = await Promise.all([host, arms, legs].map((device) => device.onAir()));
    expect(Math.max(...starts) - Math.min(...starts), "ms between the devices' beats").toBeLessThan(50);
    await expect(legs.stage.locator(".stage-beat .lit")).toHaveCount(1);
    await performAll();
    await expect.poll(() => clicks.evaluate((times) => times.length), "clicks").toBeGreaterThan(4);
    await host.tap("Stop");
    await expect
      .poll(() => savedLayers(studio).map(movedIn))
      .toEqual([["left_foot", "left_hand", "place", "right_foot", "right_hand"]]);

    await host.page.getByRole("listitem", { name: "Layer 1" }).waitFor();
    await expect(host.page.getByRole("slider", { name: "Time" })).toBeEnabled();
    await host.page.getByRole("slider", { name: "Time" }).press("End");
    await expect.poll(() => arms.pose()).not.toEqual(rest);
    await expectOnePose(host, arms, legs);
    await performAll();
    await expectOnePose(host, arms, legs);
  });

test("of two who grab one handle, one wins; and zoom is each device's own", async ({ host, join }) => {
  const [cat, fish] = [await join(), await join()];
  const foot = await cat.spot("left foot");
  // Fish's finger lands first, but the news of it is slower.
  fish.wire.delay = 2500;
  await fish.fingers.down({ 0: foot });
  await cat.fingers.down({ 0: foot });
  fish.wire.delay = 0;
  const holders = () =>
    Promise.all([host, cat, fish].map((device) => device.mark("left foot").getAttribute("data-holder")));
  await expect.poll(async () => [...new Set(await holders())].join()).toMatch(/^(Cat|Fish)$/);
  const [winner, loser, colour] =
    (await holders())[0] === "Cat" ? [cat, fish, "rgb(255, 138, 201)"] : [fish, cat, "rgb(82, 184, 255)"];
  await expect(loser.mark("left foot").locator("span")).toHaveCSS("background-color", colour);
  await expect(loser.page.getByText("has that one")).toBeVisible();
  await loser.fingers.move({ 0: plus(foot, 40, -40) });
  await winner.fingers.move({ 0: plus(foot, 0, -20) });
  await loser.fingers.up();
  await winner.fingers.up();
  await expect.poll(holders).toEqual([null, null, null]);
  await expectOnePose(host, cat, fish);
  expect(apart(await loser.spot("left foot"), plus(foot, 0, -20))).toBeLessThan(1);

  const before = await cat.pose();
  await fish.fingers.pinch(plus(await fish.outside(), 140, -160), 60, 90);
  await expect.poll(() => fish.pose()).not.toEqual(before);
  await expectOnePose(host, fish);
  expect(await cat.pose()).toEqual(before);
});

test("a device that drops mid-drag frees its handle; it and a late watcher catch up", async ({ host, join }) => {
  const cat = await join();
  const foot = await cat.spot("left foot");
  await cat.fingers.down({ 0: foot });
  await expect(host.mark("left foot")).toHaveAttribute("data-holder", "Cat");
  cat.wire.die();
  await cat.fingers.move({ 0: plus(foot, 0, -20) });
  await expect
    .poll(async () => apart(await cat.spot("left foot"), plus(foot, 0, -20)), "it follows the finger with no network")
    .toBeLessThan(1);
  await expect(host.mark("left foot")).not.toHaveAttribute("data-holder");
  await cat.fingers.up();
  await host.drag("left foot", 25, -30);
  await host.drag("right hand", 10, -30);

  cat.wire.revive();
  const watcher = await join({ role: "Watch" });
  await expectOnePose(host, cat, watcher);
  cat.errors.length = 0;
  await watcher.fingers.flick(await watcher.spot("head"), 80);
  await expect(watcher.page.getByRole("button", { name: "Zoom back" })).toBeVisible();
  await watcher.tap("Zoom back");
  await expectOnePose(host, cat, watcher);
});

test("the host removes a guest, and the others stay", async ({ host, join }) => {
  const [cat, fish] = [await join(), await join()];
  const code = await invitationOn(host.page);
  await cat.fingers.down({ 0: await cat.spot("head") });
  await expect(fish.mark("head")).toHaveAttribute("data-holder", "Cat");
  await host.tap("Invite");
  await host.tap("Remove Cat");
  await expect(cat.page.getByText("Thanks for playing")).toBeVisible();
  await expect(fish.mark("head")).not.toHaveAttribute("data-holder");
  await expect(host.page.getByLabel("Address", { exact: true })).not.toContainText(code);
  await fish.page.reload();
  await expectOnePose(host, fish);
});
