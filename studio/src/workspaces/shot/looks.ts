// The colours and icons that the viewport, the lists and the time line share.

import { Gauge, MapPin, Navigation, Spline, Tag, type LucideIcon } from "lucide-react";
import type { LabelData } from "../../api/scene";
import { colourOf, COLOURS, coloursInRow } from "../../ui/colours";
import { labelsInTurn, type AgentData } from "./answers";
import { textOf, type Entry } from "./shotFile";

export const RELATION_COLOUR = "#c79bf2";
export const CROWD_COLOUR = "#5fc6d8";
/** Below this, strain is not shown. */
export const STRAIN_SHOWN = 0.6;

export const strainColour = (level: number) => (level >= 2 ? COLOURS.bad : level >= 1 ? "#f08a4b" : COLOURS.warning);

const ICONS: Record<string, LucideIcon> = { direction: Navigation, label: Tag, curve: Spline, pace: Gauge };

export const iconOf = ({ type }: Entry) => (Object.hasOwn(ICONS, textOf(type)) ? ICONS[textOf(type)] : MapPin);
export const constraintColour = ({ type, label }: Entry) => (type === "label" ? colourOf(textOf(label)) : undefined);

/** An agent's motion as coloured stretches. */
export function piecesOf(agent: AgentData, by: "label" | "clip"): (LabelData & { colour: string; about: string })[] {
  if (by === "label")
    return labelsInTurn(agent.labels).map((label) => ({ ...label, colour: colourOf(label.name), about: label.name }));
  const colours = coloursInRow(agent.clips.map(({ name }) => name));
  return agent.clips.map((clip, index) => ({
    ...clip,
    colour: colours[index],
    about: `${clip.name}${clip.mirrored ? ", mirrored" : ""}, from its ${clip.clipFrom.toFixed(2)} s`,
  }));
}

export const colourAt = (pieces: ReturnType<typeof piecesOf>, time: number) =>
  pieces.find(({ from, to }) => from <= time && time <= to)?.colour ?? COLOURS.quiet;
