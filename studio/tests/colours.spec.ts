import { expect, test } from "@playwright/test";
import { colourOf, coloursInRow } from "../src/ui/colours";

test("neighbours differ in colour, and a name keeps one", () => {
  // More names than colours, so that two have the same one.
  const names = Array.from({ length: 20 }, (_, at) => `clip${at}`);
  const twins = names.flatMap((a) => names.filter((b) => a !== b && colourOf(a) === colourOf(b)).map((b) => [a, b]));
  const [first, second] = twins[0];
  const colours = coloursInRow([first, first, second, first, second]);
  expect(colours[2]).not.toBe(colours[0]);
  expect(colours).toEqual([colourOf(first), colourOf(first), colours[2], colourOf(first), colours[2]]);
});
