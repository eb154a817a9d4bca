// Making, importing, copying and removing animator files.

import playground from "../../../../examples/playground.json";
import { get, post } from "../../api/client";
import {
  baseName,
  createFile,
  folderOf,
  isReadable,
  readText,
  refreshFiles,
  relativePath,
  stemOf,
  unusedName,
  useFolder,
  writeFile,
  type FileEntry,
} from "../../api/files";
import type { CharacterData, ClipFacts } from "../../api/scene";
import { setJson, writeJson } from "../../state/jsonText";
import { goTo } from "../../state/place";
import { ask, askText } from "../../ui/dialogs";
import { pickFile, saveAs } from "../../ui/fileDialogs";
import { notify, report } from "../../ui/notices";
import { audition } from "./actions";
import { askForAnimator, chooseNames } from "./dialogs";
import { appended, freeName, readMix, takenNames, withCue, type Animation, type Mix } from "./mix";
import { closeMix, edit, select, usePlayer, withClipNamed } from "./store";

const STARTER = "@starter";
const DEMO = "playground.json";
const BAKED_FORMATS = [".glb", ".gltf", ".fbx", ".bvh", ".usda"];

export const isMix = (file: FileEntry) => file.kind === "mix";
export const showMix = (file: string, live?: "1") => goTo("player", { file, live });

const readModel = (path: string) => get<CharacterData>("/api/character", { path }, { doing: "Reading" });
const withEnding = (name: string) => (name.endsWith(".json") ? name : `${name}.json`);

async function create(path: string, text: string, live?: "1"): Promise<void> {
  if (!(await createFile(path, (version) => writeFile(path, text, version)))) return;
  showMix(path, live);
}

/** The folder's own copy, which is made if need be. */
export async function openDemo(): Promise<void> {
  if (useFolder.getState().files.some((file) => file.path === DEMO && isMix(file))) showMix(DEMO, "1");
  else await create(unusedName(stemOf(DEMO), ".json"), writeJson(playground), "1");
}

function clipAnimations(clips: ClipFacts[], path?: string): Animation[] {
  const called = (clip: string) => (path && clips.length === 1 ? stemOf(path) : clip.replace(/^.*\|/, "") || "clip");
  return clips.map(({ name }) => ({ name: called(name), clip: name, ending: "repeat" }));
}

function withAnimations(text: string, animations: Animation[]): string {
  return animations.reduce((edited, animation) => {
    const name = freeName(animation.name, takenNames(readMix(edited), "animations"));
    const added = appended(edited, ["animations"], { ...animation, name });
    return readMix(added).cues.length > 0 ? added : withCue(added, { time: 0, do: "play", name })[0];
  }, text);
}

async function choose(title: string, animations: Animation[]): Promise<Animation[] | undefined> {
  if (animations.length <= 1) return animations;
  const names = animations.map(({ name }) => name);
  return (await chooseNames(title, names))?.map((index) => animations[index]);
}

/** An animator for the first model that has a skin, with the clips of them all. */
async function createFrom(path: string, models: string[]): Promise<void> {
  const loaded = await Promise.all(models.map(readModel));
  const skinned = loaded.findIndex(({ rig }) => rig.parts.length > 0);
  const base = Math.max(skinned, 0);
  const offered = models.flatMap((model, index) =>
    clipAnimations(loaded[index].clips, model).map((animation) =>
      index === base ? animation : { ...animation, file: relativePath(path, model), skip_missing_nodes: true },
    ),
  );
  const chosen = await choose("Clips to start with", offered);
  const empty = { gambol: 1, character: relativePath(path, models[base]), duration: 8, animations: [] };
  if (chosen) await create(path, withAnimations(writeJson(empty), chosen));
}

export async function newAnimator(): Promise<void> {
  const wanted = await askForAnimator(stemOf(unusedName("animator", ".json")), STARTER);
  if (!wanted) return;
  const path = withEnding(wanted.name);
  if (wanted.character !== STARTER) return createFrom(path, [wanted.character]);
  const empty = { gambol: 1, character: STARTER, duration: 8, base: { animation: "idle" }, animations: [] };
  await create(path, withAnimations(writeJson(empty), [{ name: "idle", ending: "repeat" }]));
}

function addAnimations(animations: Animation[] | undefined): void {
  if (!animations?.length) return;
  edit("import", (text) => withAnimations(text, animations));
  const { mix } = usePlayer.getState();
  select({ list: "animations", index: mix.animations.length - 1 });
  if (mix.animations.length > animations.length) audition(mix.animations[mix.animations.length - 1].name);
}

export async function addOwnClips(): Promise<void> {
  addAnimations(await choose("Add the character's clips", clipAnimations(usePlayer.getState().facts?.clips ?? [])));
}

/** What the file `to` must call something that the file `from` calls `name`. */
function rebased(name: string, from: string, to: string): string {
  if (name.startsWith("@") || folderOf(from) === folderOf(to)) return name;
  const parts: string[] = [];
  for (const part of (folderOf(from) + name).split("/"))
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  return relativePath(to, parts.join("/"));
}

/** An animation of the file `from` as `to` can hold it, without what ties it to its neighbours. */
function carried(animation: Animation, mix: Mix, from: string, to: string, character?: string): Animation {
  const alone = { ...animation, layer: undefined, reference: undefined };
  if (animation.file) return { ...alone, file: rebased(animation.file, from, to) };
  const file = mix.character && rebased(mix.character, from, to);
  if (animation.curves && animation.clip === undefined) return alone;
  const clip = animation.clip ?? animation.name;
  return file === character ? { ...alone, clip } : { ...alone, clip, file, unit: mix.unit, up: mix.up };
}

/** Brings the clips of models into the open animator, or makes one for them. */
export async function importModels(models: string[]): Promise<void> {
  const { file, rig } = usePlayer.getState();
  const afresh = () => createFrom(unusedName(stemOf(models[0]), ".json"), models);
  if (!file || !rig) return afresh();
  const loaded = await Promise.all(models.map(readModel));
  const known = new Set(rig.joints.map(({ name }) => name));
  const foreign = loaded.findIndex((model) => model.rig.joints.some(({ name }) => !known.has(name)));
  if (foreign >= 0) {
    const choice = await ask(
      `${baseName(models[foreign])} has joints that this character lacks`,
      "Clips bind by joint name alone. If the two skeletons are built differently, retarget the clip first, or give it an animator of its own.",
      ["Import by name", "New animator"],
    );
    if (choice !== "Import by name") return choice && afresh();
  }
  const offered = models.flatMap((model, index) =>
    clipAnimations(loaded[index].clips, model).map((animation) => ({
      ...animation,
      file: relativePath(file.path, model),
      skip_missing_nodes: foreign >= 0 || undefined,
    })),
  );
  if (offered.length === 0) notify(`${baseName(models[0])} has no clips`, "warning");
  addAnimations(await choose("Clips to import", offered));
}

export async function importFile(): Promise<void> {
  const path = await pickFile("Import animations", (entry) => isReadable(entry) || isMix(entry));
  const { file, mix } = usePlayer.getState();
  if (!path || !file) return;
  if (!path.endsWith(".json")) return importModels([path]);
  const other = readMix((await readText(path)).text);
  const offered = other.animations.map((animation) => carried(animation, other, path, file.path, mix.character));
  addAnimations(await choose("Animations to import", offered));
}

/** Writes one animation, with the props that it moves, as an animator of its own beside the open one. */
export async function saveAnimation(index: number): Promise<void> {
  const { file } = usePlayer.getState();
  if (!file) return;
  const mix = readMix(withClipNamed(file.history.value, index));
  const { character = mix.animations.find((each) => each.file)?.file, unit, up } = mix;
  const animation = { ...mix.animations[index], layer: undefined, reference: undefined };
  const moved = (items: { name: string }[]) =>
    items.some(({ name }) => animation.curves?.some(({ node }) => node === name)) ? items : undefined;
  const [props, reach, look_at] = [mix.props, mix.reach, mix.look_at].map(moved);
  const text = withAnimations(writeJson({ gambol: 1, character, unit, up, props, reach, look_at }), [animation]);
  await saveText("Save the animation", file.path, animation.name, text);
}

function saveText(title: string, from: string, stem: string, text: string): Promise<unknown> {
  const { character, animations } = readMix(text);
  return saveAs(title, folderOf(from) + stem, [".json"], (to, version) => {
    const moved = animations.reduce(
      (edited, { file }, index) => setJson(edited, ["animations", index, "file"], file && rebased(file, from, to)),
      setJson(text, ["character"], character && rebased(character, from, to)),
    );
    return writeFile(to, moved, version);
  });
}

export async function saveCopy(): Promise<void> {
  const { file } = usePlayer.getState();
  if (file) await saveText("Save a copy", file.path, `${stemOf(file.path)}-copy`, file.history.value);
}

export async function bakeMix(): Promise<void> {
  const { file } = usePlayer.getState();
  if (!file) return;
  await saveAs("Bake the time line", `${folderOf(file.path)}${stemOf(file.path)}-baked`, BAKED_FORMATS, (to, version) =>
    post("/api/player/bake", { path: file.path, to, version }, new Blob([file.history.value]), { doing: "Baking" }),
  );
}

/** Within its folder, so that the paths in it hold. */
export async function renameMix(path: string): Promise<void> {
  const name = await askText("Rename the animator", "Name", stemOf(path), "Rename");
  const to = name && folderOf(path) + withEnding(baseName(name));
  if (!to || to === path) return;
  await usePlayer.getState().file?.saver.flush();
  if (await createFile(to, (version) => post("/api/player/rename", { path, to, version }))) showMix(to);
}

export async function deleteMix(path: string): Promise<void> {
  if (!(await ask(`Delete ${baseName(path)}?`, "The file is moved to .gambol/deleted.", ["Delete"]))) return;
  if (usePlayer.getState().file?.path === path) {
    goTo("player", {});
    await closeMix();
  }
  const { text } = await readText(path);
  await post("/api/player/delete", { path });
  await refreshFiles();
  notify(`Deleted ${path}`, "info", { label: "Undo", run: () => void create(path, text).catch(report) });
}
