import { PLACE, type Point } from "./protocol";
import type { Scene } from "./Scene";
import type { Session } from "./Session";

/** How near a handle must be, on the screen, to be meant. */
const REACH = { touch: 34, other: 20 };
/** How far a finger outside the figure goes before it moves it, which leaves time for a second to make a pinch. */
const SLOP = 10;
const KEY_STEP = 12;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Finger {
  /** "drag" has a track, "outside" may yet get one, and "lens" pans or pinches. */
  does: "drag" | "outside" | "lens" | "nothing";
  track: number;
  /** On the screen. */
  spot: Point;
  /** Where it holds its track. */
  target: Point;
}

const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** Turns fingers, a pen, the mouse and the arrow keys into holds and zooms. */
export class Touches {
  /** By pointer, or by "keys". */
  private readonly fingers = new Map<number | string, Finger>();
  private readonly closing = new AbortController();

  constructor(
    private readonly root: HTMLElement,
    private readonly scene: Scene,
    private readonly session: Session,
  ) {
    const options = { signal: this.closing.signal, passive: false };
    root.addEventListener("pointerdown", (event) => this.press(event), options);
    root.addEventListener("pointermove", (event) => this.slide(event.pointerId, this.spotOf(event)), options);
    for (const name of ["pointerup", "pointercancel", "lostpointercapture"] as const)
      root.addEventListener(name, (event) => this.lift(event.pointerId), options);
    root.addEventListener("wheel", (event) => this.wheel(event), options);
    root.addEventListener("keydown", (event) => this.nudge(event), options);
    for (const name of ["keyup", "focusout"]) root.addEventListener(name, () => this.lift("keys"), options);
    // Safari zooms the whole page on "gesturestart", whatever touch-action says.
    for (const name of ["contextmenu", "gesturestart"])
      root.addEventListener(name, (event) => event.preventDefault(), options);
    // Else Chromium takes a flick for an unseen fling, and the next tap only stops it.
    root.addEventListener("touchmove", (event) => this.fingers.size > 0 && event.preventDefault(), options);
    document.addEventListener("visibilitychange", () => this.liftAll(), options);
  }

  dispose(): void {
    this.closing.abort();
    this.liftAll();
  }

  private spotOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.root.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private press(event: PointerEvent): void {
    if ((event.target as Element).closest(".puppet-button") || this.scene.tracks.length === 0) return;
    event.preventDefault();
    this.root.setPointerCapture(event.pointerId);
    const spot = this.spotOf(event);
    const finger: Finger = { does: "lens", track: PLACE, spot, target: spot };
    const others = [...this.fingers.values()];
    this.fingers.set(event.pointerId, finger);
    if (event.button !== 0 || !this.session.mayPlay) return;
    const track = this.trackAt(spot, event.pointerType === "touch" ? REACH.touch : REACH.other);
    if (track !== undefined && track !== PLACE) return this.grab(finger, track);
    const partner = others.find((other) => other.track === PLACE && other.does !== "nothing");
    if (partner?.does === "drag") this.session.letGo(PLACE);
    if (partner) partner.does = "lens";
    else finger.does = "outside";
  }

  /** The nearest within reach, or for a spot on the figure the nearest handle that is free. */
  private trackAt(spot: Point, reach: number): number | undefined {
    const { hands } = this.session;
    const marks = this.scene.tracks
      .filter((track) => !hands.isMine(track))
      .map((track) => ({ track, distance: apart(spot, this.scene.markOf(track)) }))
      .sort((a, b) => a.distance - b.distance);
    if (marks.length > 0 && marks[0].distance <= reach) return marks[0].track;
    if (!this.scene.isOnFigure(spot)) return undefined;
    return marks.find(({ track }) => track !== PLACE && !hands.isTaken(track))?.track;
  }

  private grab(finger: Finger, track: number): void {
    finger.track = track;
    finger.target = this.scene.positionOf(track);
    finger.does = this.session.grab(track, finger.target) ? "drag" : "nothing";
  }

  private slide(id: number | string, spot: Point): void {
    const finger = this.fingers.get(id);
    if (!finger || (finger.does === "outside" && apart(spot, finger.spot) < SLOP)) return;
    if (finger.does === "outside") this.grab(finger, PLACE);
    if (finger.does === "drag" && !this.session.hands.isMine(finger.track)) finger.does = "nothing";
    if (finger.does === "drag") {
      // By how far the finger went, so that a limb goes along when someone else moves the whole figure.
      const { target, spot: before } = finger;
      const { scale } = this.scene.lens;
      finger.target = { x: target.x + (spot.x - before.x) / scale, y: target.y + (spot.y - before.y) / scale };
      this.session.move(finger.track, finger.target);
    }
    if (finger.does === "lens") this.moveLens(finger, spot);
    finger.spot = spot;
  }

  private moveLens(finger: Finger, spot: Point): void {
    const other = [...this.fingers.values()].find((each) => each !== finger && each.does === "lens")?.spot;
    if (other) {
      const factor = Math.max(apart(spot, other), SLOP) / Math.max(apart(finger.spot, other), SLOP);
      this.scene.lens.carry(between(finger.spot, other), between(spot, other), factor);
    } else this.scene.lens.carry(finger.spot, spot);
    this.scene.redraw();
  }

  private lift(id: number | string): void {
    const finger = this.fingers.get(id);
    this.fingers.delete(id);
    if (finger?.does === "drag") this.session.letGo(finger.track);
  }

  private liftAll(): void {
    for (const id of [...this.fingers.keys()]) this.lift(id);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const spot = this.spotOf(event);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.scene.lens.carry(spot, spot, Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.0015)));
    this.scene.redraw();
  }

  private nudge(event: KeyboardEvent): void {
    const [arrow, track] = [ARROWS[event.key], (event.target as HTMLElement).dataset.track];
    if (!arrow || track === undefined || !this.session.mayPlay) return;
    event.preventDefault();
    const finger = this.fingers.get("keys") ?? { does: "nothing", track: PLACE, spot: arrow, target: arrow };
    if (!this.fingers.has("keys")) this.grab(finger, Number(track));
    this.fingers.set("keys", finger);
    this.slide("keys", { x: finger.spot.x + arrow.x * KEY_STEP, y: finger.spot.y + arrow.y * KEY_STEP });
  }
}
