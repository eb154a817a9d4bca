// Which clips are shown, and their graph.

import { useCallback, useMemo } from "react";
import { create } from "zustand";
import { get } from "../../api/client";
import { extensionOf, folderOf, isReadable, useFolder, type FileEntry } from "../../api/files";
import { useLoaded, type Loaded } from "../../api/useLoaded";
import { STARTER, type Graph, type LibraryFile, type LibraryListing } from "./api";

const WITHOUT_MOTION = [".asf", ".obj", ".ply"];

export const mayHoldClips = (file: FileEntry) => isReadable(file) && !WITHOUT_MOTION.includes(extensionOf(file.path));
const isFolder = (source: string) => source === "" || source.endsWith("/");

/** How often each file, or its labels, has been written from here. */
export const useWrites = create<Record<string, number | undefined>>(() => ({}));
export const noteWrite = (path: string) => useWrites.setState((writes) => ({ [path]: (writes[path] ?? 0) + 1 }));

/** The folders that hold clips, the shots, and the generated clips. */
export function useSources(): { value: string; label: string }[] {
  const files = useFolder((state) => state.files);
  return useMemo(() => {
    const folders = [...new Set(files.filter(mayHoldClips).map((file) => folderOf(file.path)))].sort();
    return [
      ...folders.map((value) => ({ value, label: value || "This folder" })),
      ...files.filter((file) => file.kind === "shot").map(({ path }) => ({ value: path, label: `Shot ${path}` })),
      { value: STARTER, label: "Starter library" },
    ];
  }, [files]);
}

export interface Library {
  files: LibraryFile[];
  /** Where each of a shot's libraries is written. */
  libraries: string[];
  error?: string;
  graph: Loaded<Graph>;
}

export function useLibrary(source: string, library: string): Library {
  const entries = useFolder((state) => state.files);
  const listing = useLoaded(
    useCallback(
      async (signal) =>
        isFolder(source) ? undefined : get<LibraryListing>("/api/clips/library", { source, library }, { signal }),
      [source, library],
    ),
  );
  const listed = listing.loading ? undefined : listing.value;
  const files = useMemo(() => {
    const paths = entries.filter(mayHoldClips).map(({ path }) => path);
    if (isFolder(source)) return paths.filter((path) => folderOf(path) === source).map((path) => ({ path, clip: "" }));
    const known = new Set(paths);
    const named = new Map(
      listed?.files.filter(({ path }) => known.has(path)).map((file) => [JSON.stringify(file), file]),
    );
    return [...named.values(), ...(listed?.starter ? [{ path: STARTER, clip: "" }] : [])];
  }, [entries, source, listed]);

  // The graph is built again when one of its files, or their labels, has changed.
  const writes = useWrites();
  const stamp = useMemo(() => {
    const sizes = new Map(entries.map(({ path, size }) => [path, size]));
    return files.map(({ path }) => [path, sizes.get(path), writes[path]].join()).join();
  }, [entries, files, writes]);
  const built = useLoaded(
    useCallback(
      async (signal) => {
        if (stamp === "") return undefined;
        const graph = await get<Graph>("/api/clips/graph", { source, library }, { signal, doing: "Joining clips" });
        return { graph, source, library };
      },
      [source, library, stamp],
    ),
  );
  const isOwn = built.value?.source === source && built.value.library === library;
  return {
    files,
    libraries: listed?.libraries ?? [],
    error: listing.error,
    graph: { ...built, value: isOwn ? built.value?.graph : undefined },
  };
}
