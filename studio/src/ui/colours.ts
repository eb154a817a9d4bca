/** The theme's colours that canvases and viewports need too. They match theme.css. */
export const COLOURS = {
  accent: "#f2a93b",
  text: "#e4e6eb",
  quiet: "#9399a6",
  viewport: "#24272e",
  good: "#58c27d",
  warning: "#e8c547",
  bad: "#ef6461",
  changed: "#4c9aff",
};

const SERIES = [
  "#6cb0f5",
  "#62c9a5",
  "#e79a6b",
  "#b594ee",
  "#e583ad",
  "#c3cc6a",
  "#5fc6d8",
  "#d9b36c",
  "#8f9ff2",
  "#8fca7a",
];
const KNOWN: Record<string, string> = { idle: "#8d9bb3", walk: SERIES[1], run: SERIES[2], jump: SERIES[3] };

/** Neighbours differ clearly. */
export const seriesColour = (index: number): string => SERIES[index % SERIES.length];

/** The same for a label or clip in every workspace. */
export function colourOf(name: string): string {
  if (Object.hasOwn(KNOWN, name)) return KNOWN[name];
  return seriesColour([...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 7));
}

/** For names in a row: one colour for each name, which is its usual one unless a neighbour has taken that. */
export function coloursInRow(names: string[]): string[] {
  const neighbours = new Map(names.map((name) => [name, new Set<string>()]));
  names.slice(1).forEach((name, before) => {
    neighbours.get(name)?.add(names[before]);
    neighbours.get(names[before])?.add(name);
  });
  const chosen = new Map<string, string>();
  for (const [name, others] of neighbours) {
    const taken = [...others].map((other) => chosen.get(other));
    chosen.set(name, [colourOf(name), ...SERIES].find((colour) => !taken.includes(colour)) ?? colourOf(name));
  }
  return names.map((name) => chosen.get(name) ?? colourOf(name));
}
