// node pose_in_wasm.mjs POSER.wasm MODEL < CALLS
// Makes one call for each line, such as "hold 3 10 20", and prints the transforms after each step.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const kernel = instance.exports;
kernel._initialize();

const model = readFileSync(process.argv[3]);
const bytes = kernel.reserve_bytes(model.length);
new Uint8Array(kernel.memory.buffer).set(model, bytes);
if (kernel.poser_open(bytes, model.length - 1) !== 0) throw new Error("a model that is cut short was opened");
const poser = kernel.poser_open(bytes, model.length);
kernel.free_bytes(bytes);

// This view would be emptied if posing made the memory grow.
const count = 6 * kernel.poser_transform_count(poser);
const transforms = new Float32Array(kernel.memory.buffer, kernel.poser_transforms(poser), count);
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [call, ...values] = line.split(" ");
  kernel[`poser_${call}`](poser, ...values.map(Number));
  if (call === "step" || call === "settle") console.log(transforms.join(" "));
}
kernel.poser_close(poser);
