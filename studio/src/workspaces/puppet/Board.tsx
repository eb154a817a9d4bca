// The photo under the user's hands: one finger, a pen or the mouse works on it, and two fingers or the wheel zoom.

import { Shrink } from "lucide-react";
import { useLayoutEffect, useRef, useState, type CSSProperties, type PointerEvent, type ReactNode } from "react";
import { useShortcuts } from "../../state/keys";
import { distance } from "./handles";
import { BigButton } from "./kit";
import type { Box, Point } from "./session";

/** What a tool does with one press. A second finger cancels it. */
export interface Drag {
  move?: (at: Point) => void;
  end: (at: Point, isTap: boolean) => void;
  cancel?: () => void;
}

interface BoardProps {
  label: string;
  size: Point;
  /** What is in view until the user zooms. */
  focus: Box;
  /** Leaves room for a `theatre-strip` of buttons. */
  hasStrip?: boolean;
  className?: string;
  /** `pixel` is how many of the photo's pixels one of the screen's covers. Without a Drag, the press pans. */
  onPress?: (at: Point, pixel: number) => Drag | undefined;
  /** SVG, in the photo's pixels. */
  marks?: (pixel: number) => ReactNode;
  /** Pictures, placed in the photo's pixels. */
  children: ReactNode;
}

interface Camera {
  scale: number;
  x: number;
  y: number;
}

const MARGIN = 14;
const BUBBLE_ROOM = 54;
const STRIP_ROOM = 96;
const STRIP_AT_SIDE = matchMedia("(max-height: 560px) and (orientation: landscape)"); // As in board.css.
const TAP_SLOP = 10;
const ZOOMS = { least: 0.5, most: 12 };

export const placed = ([left, top, width, height]: Box): CSSProperties => ({ left, top, width, height });

function fitted([left, top, width, height]: Box, room: Point, bottom: number): Camera {
  const free = [room[0] - 2 * MARGIN, room[1] - BUBBLE_ROOM - bottom];
  const scale = Math.max(Math.min(free[0] / width, free[1] / height), 1e-3);
  return {
    scale,
    x: room[0] / 2 - (left + width / 2) * scale,
    y: BUBBLE_ROOM + free[1] / 2 - (top + height / 2) * scale,
  };
}

const middle = ([a, b = a]: Point[]): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

export function Board({ label, size, focus, hasStrip, className = "", onPress, marks, children }: BoardProps) {
  const element = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<Point>([0, 0]);
  const [zoomed, setZoomed] = useState<Camera>();
  const pointers = useRef(new Map<number, Point>());
  const press = useRef<{ drag: Drag; start: Point; moved: boolean; byPen: boolean }>(undefined);
  const fit = fitted(focus, room, hasStrip && !STRIP_AT_SIDE.matches ? STRIP_ROOM : MARGIN);
  const { scale, x, y } = zoomed ?? fit;

  useLayoutEffect(() => {
    const board = element.current as HTMLDivElement;
    const measure = () => setRoom([board.clientWidth, board.clientHeight]);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(board);
    // React listens passively, and a trackpad's pinch would zoom the whole page. Chromium would take a flick for an
    // unseen fling, and the next tap would only stop it.
    for (const name of ["wheel", "touchmove"])
      board.addEventListener(name, (event) => event.preventDefault(), { passive: false });
    return () => observer.disconnect();
  }, []);

  /** What was under `from` comes under `to`. */
  function zoom(factor: number, from: Point, to = from) {
    setZoomed((old = fit) => {
      const wanted = Math.min(Math.max(old.scale * factor, fit.scale * ZOOMS.least), fit.scale * ZOOMS.most);
      const by = wanted / old.scale;
      return { scale: wanted, x: to[0] - (from[0] - old.x) * by, y: to[1] - (from[1] - old.y) * by };
    });
  }

  useShortcuts([
    { keys: ["+", "="], does: "Zoom in", run: () => zoom(1.4, middle([[0, 0], room])) },
    { keys: "-", does: "Zoom out", run: () => zoom(1 / 1.4, middle([[0, 0], room])) },
    { keys: "F", does: "Show it all", run: () => setZoomed(undefined) },
    { keys: ["Pinch", "Wheel", "Right drag"], does: "Zoom and pan" },
  ]);

  function onScreen({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top } = (element.current as HTMLDivElement).getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** In quarters of a pixel, which come back from the server's floats unchanged. */
  const onPhoto = (at: Point): Point => [
    Math.round(((at[0] - x) / scale) * 4) / 4,
    Math.round(((at[1] - y) / scale) * 4) / 4,
  ];

  function down(event: PointerEvent) {
    const byPen = event.pointerType === "pen";
    if (press.current?.byPen || (!byPen && pointers.current.size >= 2)) return; // The hand that rests on the glass.
    if (byPen) pointers.current.clear();
    const start = onScreen(event);
    event.currentTarget.setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, start);
    press.current?.drag.cancel?.();
    const drag = pointers.current.size === 1 && event.button === 0 ? onPress?.(onPhoto(start), 1 / scale) : undefined;
    press.current = drag && { drag, start, moved: false, byPen };
  }

  function move(event: PointerEvent) {
    if (!pointers.current.has(event.pointerId)) return;
    const before = [...pointers.current.values()];
    const now = onScreen(event);
    const after = [...pointers.current.set(event.pointerId, now).values()];
    if (!press.current) {
      const spread = after.length === 2 ? distance(after[0], after[1]) / (distance(before[0], before[1]) || 1) : 1;
      zoom(spread, middle(before), middle(after));
    } else if ((press.current.moved ||= distance(now, press.current.start) > TAP_SLOP)) {
      press.current.drag.move?.(onPhoto(now));
    }
  }

  function up(event: PointerEvent) {
    if (!pointers.current.delete(event.pointerId) || !press.current) return;
    const { drag, start, moved } = press.current;
    press.current = undefined;
    if (event.type === "pointercancel") drag.cancel?.();
    else drag.end(onPhoto(moved ? onScreen(event) : start), !moved);
  }

  return (
    <>
      <div
        ref={element}
        className={`theatre-board ${className}`}
        role="group"
        aria-label={label}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerCancel={up}
        onWheel={(event) => zoom(2 ** (-event.deltaY / (event.ctrlKey ? 100 : 400)), onScreen(event))}
        onContextMenu={(event) => event.preventDefault()}
      >
        <div
          className="theatre-sheet"
          data-testid="sheet"
          style={{ width: size[0], height: size[1], transform: `translate(${x}px, ${y}px) scale(${scale})` }}
        >
          {children}
        </div>
        <svg>
          <g transform={`translate(${x} ${y}) scale(${scale})`}>{marks?.(1 / scale)}</g>
        </svg>
      </div>
      {zoomed && (
        <BigButton
          label="Show it all"
          icon={Shrink}
          compact
          className="theatre-fit"
          onClick={() => setZoomed(undefined)}
        />
      )}
    </>
  );
}
