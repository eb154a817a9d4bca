// Real multi-touch, through Chromium's own input pipeline. The page's context needs `hasTouch`.

import type { CDPSession, Page } from "@playwright/test";

export interface Spot {
  x: number;
  y: number;
}

/** Where each finger is, by a number of the test's choosing. */
export type Touches = Record<number, Spot>;

export class Fingers {
  private readonly held = new Map<number, Spot>();

  static async on(page: Page): Promise<Fingers> {
    return new Fingers(await page.context().newCDPSession(page));
  }

  private constructor(private readonly session: CDPSession) {}

  /** Puts these fingers down, beside any that are down already. */
  async down(touches: Touches): Promise<void> {
    for (const [id, spot] of Object.entries(touches)) this.held.set(Number(id), spot);
    await this.send("touchStart", [...this.held.keys()]);
  }

  /** Slides these fingers together, in a straight line each. */
  async move(touches: Touches, steps = 4): Promise<void> {
    const starts = new Map(this.held);
    for (let step = 1; step <= steps; step++) {
      for (const [id, to] of Object.entries(touches)) {
        const from = starts.get(Number(id));
        if (!from) throw new Error(`finger ${id} is not down`);
        const part = step / steps;
        this.held.set(Number(id), { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
      }
      await this.send("touchMove", [...this.held.keys()]);
    }
  }

  /** Lifts these fingers, or all. */
  async up(...ids: number[]): Promise<void> {
    const lifted = ids.length > 0 ? ids : [...this.held.keys()];
    await this.send("touchEnd", lifted);
    for (const id of lifted) this.held.delete(id);
  }

  async tap(spot: Spot): Promise<void> {
    await this.down({ 0: spot });
    await this.up(0);
  }

  /** One finger, down at the first spot and up at the last. */
  async drag(first: Spot, ...rest: Spot[]): Promise<void> {
    await this.down({ 0: first });
    for (const spot of rest) await this.move({ 0: spot });
    await this.up(0);
  }

  /** A drag that is still fast when the finger lifts, however slow the machine. */
  async flick(from: Spot, across: number): Promise<void> {
    const start = Date.now() / 1000;
    for (let step = 0; step <= 5; step++) {
      const type = step === 0 ? "touchStart" : step < 5 ? "touchMove" : "touchEnd";
      const touchPoints = [{ x: from.x + (across * Math.min(step, 4)) / 4, y: from.y }];
      await this.session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + 0.008 * step });
    }
  }

  /** Two fingers either side of `centre`, from one distance apart to another. */
  async pinch(centre: Spot, from: number, to: number): Promise<void> {
    const pair = (apart: number) => ({
      0: { x: centre.x - apart / 2, y: centre.y },
      1: { x: centre.x + apart / 2, y: centre.y },
    });
    await this.down(pair(from));
    await this.move(pair(to));
    await this.up(0, 1);
  }

  private async send(type: "touchStart" | "touchMove" | "touchEnd", ids: number[]): Promise<void> {
    const touchPoints = [...this.held].filter(([id]) => ids.includes(id)).map(([id, spot]) => ({ id, ...spot }));
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}
