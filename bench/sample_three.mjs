// Times three.js's AnimationMixer on the clips and jobs of gambol-bench's `sample` and `crowd`.
//   node bench/sample_three.mjs [CORPUS]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AnimationClip, AnimationMixer, REVISION } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";

const corpus = process.argv[2] ?? process.env.GAMBOL_CORPUS ?? "../shared/data";
const names = ["16_15", "16_17", "16_35", "16_01", "02_01", "02_03", "14_02", "135_04"];
const agents = 1000;

/** Every fourth key of 120 a second, past the T-pose. Only the root's position moves, so the rest are dropped. */
function at30Hz(clip, rootName) {
  const tracks = clip.tracks
    .filter((track) => track.name.endsWith(".quaternion") || track.name === `${rootName}.position`)
    .map((track) => {
      const size = track.getValueSize();
      const keys = Array.from({ length: Math.floor((track.times.length - 1) / 4) }, (_, key) => key);
      const values = keys.flatMap((key) => [...track.values.subarray(4 * (key + 1) * size, (4 * key + 5) * size)]);
      const times = keys.map((key) => key / 30);
      return new track.constructor(track.name, times, values).optimize();
    });
  return new AnimationClip(clip.name, -1, tracks);
}

/** Nanoseconds of processor time per item, in the best of several rounds, since the first ones pay for the JIT. */
function measure(items, work) {
  let best = Infinity;
  for (let round = 0; round < 6; ++round) {
    const start = process.cpuUsage();
    const began = performance.now();
    let count = 0;
    for (; performance.now() - began < 400; ++count) work();
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (1000 * (user + system)) / (count * items));
  }
  return best;
}

const files = names.map((name) => new BVHLoader().parse(readFileSync(join(corpus, `mocap/cmu/${name}.bvh`), "utf8")));
const figure = files[0].skeleton.bones[0];
for (const bone of files[0].skeleton.bones.filter(({ name }) => name === "ENDSITE")) bone.removeFromParent();
const joints = figure.getObjectsByProperty("isBone", true).length;
const clips = files.map(({ clip }) => at30Hz(clip, figure.name));

/** A figure that plays `parts`, each a clip and its weight, from a time of its own. */
function makeAgent(parts, seed) {
  const root = figure.clone();
  const mixer = new AnimationMixer(root);
  for (const [clip, weight] of parts) mixer.clipAction(clip).setEffectiveWeight(weight).play().time = seed % clip.duration;
  return { root, mixer };
}

const soloists = clips.map((clip) => makeAgent([[clip, 1]], 0));
const sample = measure(120 * clips.length * joints, () => {
  for (const { mixer } of soloists) for (let frame = 0; frame < 120; ++frame) mixer.update(1 / 60);
});

const throng = Array.from({ length: agents }, (_, index) => {
  const blend = (1 + (index % 99)) / 100;
  const first = index % clips.length;
  const second = (first + 1 + (index % (clips.length - 1))) % clips.length;
  const parts = [clips[first], clips[second]].map((clip, side) => [clip, side === 0 ? 1 - blend : blend]);
  return makeAgent(parts, index * 0.618);
});
const crowd = measure(agents * joints, () => {
  for (const { root, mixer } of throng) {
    mixer.update(1 / 60);
    root.updateMatrixWorld();
  }
});

console.log(`three.js r${REVISION} on Node.js ${process.versions.node}, ${joints} joints, nanoseconds per joint`);
console.log(`sample ${sample.toFixed(1)}`);
console.log(`crowd ${crowd.toFixed(1)}`);
