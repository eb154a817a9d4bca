// Graphs, shots and solving, here or as parcels for other machines.

#include "bindings/common.h"
#include "gambol/graph/map_picture.h"
#include "gambol/shot/bend.h"
#include "gambol/shot/detail/inputs.h"
#include "gambol/shot/detail/parcel.h"

namespace gambol::python {

using GraphList = std::vector<std::shared_ptr<MotionGraph>>;

template <>
struct WordsOf<SearchMethod> {
  static constexpr std::array kWords = {"beam", "exact"};
};

template <>
struct WordsOf<ExactCost> {
  static constexpr std::array kWords = {"path", "deformation"};
};

template <>
struct RecordOf<SolveOptions> {
  static void fields(auto& own, auto field) {
    field("search", own.search);
    field("beam", own.beam_width);
    field("cost", own.cost);
    field("window", own.window);
  }
};

template <>
struct RecordOf<Dropped> {
  static constexpr auto kName = "Dropped";
  static void fields(auto& own, auto field) {
    field("clip", own.clip);
    field("start", own.from);
    field("end", own.to);
    field("reason", own.reason);
  }
};

template <>
struct RecordOf<LibraryClip> {
  static constexpr auto kName = "GraphClip";
  static void fields(auto& own, auto field) {
    field("name", own.name);
    field("mirrored", own.mirrored);
    field("first_frame", own.first);
    field("frames", own.count);
  }
};

template <>
struct RecordOf<ClipUse> {
  static constexpr auto kName = "ClipUse";
  static void fields(auto& own, auto field) {
    field("clip", own.clip);
    field("mirrored", own.mirrored);
    field("start", own.from);
    field("end", own.to);
    field("clip_start", own.clip_from);
  }
};

template <>
struct RecordOf<AgentReport> {
  static constexpr auto kName = "AgentReport";
  static void fields(auto& own, auto field) {
    field("name", own.name);
    field("crowd", own.crowd);
    field("locked", own.locked);
    field("duration", own.duration);
    field("clips", own.clips);
    field("labels", own.labels);
    field("footing", own.footing);
    field("pops", own.pops);
    field("stretch", own.strain.stretch);
    field("tempo", own.strain.tempo);
    field("bend", degrees(own.strain.bend));
  }
};

template <>
struct RecordOf<Likeness> {
  static constexpr auto kName = "Likeness";
  static void fields(auto& own, auto field) {
    field("mean", own.mean);
    field("worst", own.worst);
    field("twins", own.twins);
  }
};

template <>
struct RecordOf<CrowdReport> {
  static constexpr auto kName = "CrowdReport";
  static void fields(auto& own, auto field) {
    field("name", own.name);
    field("agents", own.agents);
    field("motions", own.motions);
    field("strained", own.strained);
    field("likeness", std::isnan(own.likeness.mean) ? std::nullopt : std::optional(own.likeness));
    field("footing", own.footing);
    field("pops", own.pops);
  }
};

template <>
struct RecordOf<CloseCall> {
  static constexpr auto kName = "CloseCall";
  static void fields(auto& own, auto field) {
    field("a", own.a);
    field("b", own.b.empty() ? std::nullopt : std::optional(Prose{own.b}));
    field("time", own.time);
    field("distance", own.distance);
  }
};

/// A shot with the text that it came from.
struct WrittenShot {
  detail::ShotSource source;
  Shot shot;
};

namespace {

WrittenShot written_shot(const std::string& text, const std::optional<Path>& file, const std::optional<Path>& folder) {
  const detail::ShotSource source{text, file.value_or(Path()), folder.value_or(Path())};
  return {source, source.parse()};
}

/// For each library, bytes that are equal where it is written alike.
std::vector<ByteString> library_keys(const WrittenShot& own) {
  std::vector<ByteString> keys;
  for (const auto& [spec, density, place] : own.shot.libraries) {
    detail::ByteWriter key;
    key(density, spec.starter, spec.options.mirror);
    key.each(spec.clips, [&](const ClipEntry& entry) {
      key(std::filesystem::absolute(entry.files).string(), entry.clip);
      for (const auto& number : {entry.from, entry.to, entry.load.unit}) key.maybe(number);
      key.maybe(entry.load.up);
      key.each(entry.labels, [&](const Label& label) {
        key(label.name, label.from, label.to);
        key.maybe(label.peak);
      });
    });
    keys.push_back({key.bytes()});
  }
  return keys;
}

std::vector<std::pair<Path, Path>> character_keys(const WrittenShot& own) {
  std::vector<std::pair<Path, Path>> keys;
  keys.reserve(own.shot.characters.size());
  for (const auto& [file, joint_map] : own.shot.characters) keys.emplace_back(file, joint_map);
  return keys;
}

std::shared_ptr<MotionGraph> graph_of_library(const WrittenShot& own, std::size_t library,
                                              const std::optional<Path>& cache, const Monitor& monitor) try {
  return std::make_shared<MotionGraph>(build_graph(own.shot.libraries.at(library), cache.value_or(Path()), monitor));
} catch (const Error& error) {
  throw error.within({own.shot.file});
}

std::shared_ptr<MotionGraph> graph_of_clips(const std::vector<std::pair<Skeleton, Clip>>& clips, bool mirror,
                                            Finite density, const std::optional<Path>& cache, const Monitor& monitor) {
  if (clips.empty()) throw Error("there are no clips", "give at least one");
  std::vector<SourceClip> sources;
  sources.reserve(clips.size());
  for (const auto& [skeleton, clip] : clips) sources.push_back({clip.name, {}, skeleton, clip});
  const GraphOptions options{static_cast<float>(density.value), cache.value_or(Path())};
  return std::make_shared<MotionGraph>(build_library(sources, {mirror}, monitor), options, monitor);
}

NumberArray<int> transitions_of(const MotionGraph& graph) {
  NumberArray<int> pairs{{std::ssize(graph.transitions()), 2}};
  for (const Transition& transition : graph.transitions())
    pairs.values.insert(pairs.values.end(), {transition.from, transition.to});
  return pairs;
}

void bind_graph(py::module_& module) {
  py::class_<MotionGraph, std::shared_ptr<MotionGraph>>(module, "Graph")
      .def("frames", [](const MotionGraph& own) { return std::pair(own.library().size(), own.frames_kept()); })
      .def("labels", [](const MotionGraph& own) { return prose_of(own.labels()); })
      .def("clips", [](const MotionGraph& own) { return own.library().clips; })
      .def("dropped", &MotionGraph::dropped)
      .def("transitions", transitions_of)
      .def(
          "save_map", [](const MotionGraph& own, const Path& file) { save_png(draw_transition_map(own), file); },
          WithoutGil())
      .def("pack", [](const MotionGraph& own) { return ByteString{detail::pack_graph(own)}; }, WithoutGil());
  module.def("default_graph_cache", [] { return Prose{default_graph_cache().string()}; })
      .def("graph_of_clips", graph_of_clips, WithoutGil())
      .def(
          "unpack_graph",
          [](const ByteString& bytes, const Path& scratch) {
            return std::make_shared<MotionGraph>(detail::unpack_graph(bytes.value, scratch));
          },
          WithoutGil());
}

ShotSolver solver_for(const WrittenShot& own, const GraphList& graphs, const std::optional<Path>& cache,
                      const Monitor& monitor) {
  return {own.shot, {graphs.begin(), graphs.end()}, cache.value_or(Path()), monitor};
}

SolvedShot solve_written(const ShotSolver& solver, const WrittenShot& own, const SolveOptions& options, int index,
                         int count, const Monitor& monitor) {
  return solver.solve(own.shot, options, {index, count}, monitor);
}

ByteString packed_shot(const WrittenShot& own, const SolveOptions& options, const Monitor& monitor) {
  return {detail::pack_shot(own.source, own.shot, options, monitor)};
}

detail::UnpackedShot unpacked_shot(const ByteString& bytes, const GraphList& graphs, const Path& folder,
                                   const Monitor& monitor) {
  return {bytes.value, {graphs.begin(), graphs.end()}, folder, monitor};
}

ByteString solve_unpacked(const detail::UnpackedShot& own, int index, int count, const Monitor& monitor) {
  return {detail::pack_solved(own.solve({index, count}, monitor))};
}

SolvedShot gathered_parcels(const std::vector<ByteString>& parcels, const Monitor& monitor) {
  std::vector<SolvedShot> parts;
  parts.reserve(parcels.size());
  for (const ByteString& parcel : parcels) {
    monitor.progress("gathering", static_cast<double>(parts.size()) / parcels.size());
    parts.push_back(detail::unpack_solved(parcel.value));
  }
  return detail::gather_solved(std::move(parts));
}

Clip bent_clip(const WrittenShot& own, const Skeleton& skeleton, const Clip& clip, const Monitor& monitor) {
  return bend_clip(skeleton, clip, own.shot.agents.at(0), monitor);
}

}  // namespace

void bind_shots(py::module_& module) {
  bind_graph(module);
  py::class_<SolvedShot>(module, "Solved")
      .def(
          "take", [](const SolvedShot& own) { return &own.take; }, py::return_value_policy::reference_internal)
      .def("agents", [](const SolvedShot& own) { return own.agents; })
      .def("crowds", [](const SolvedShot& own) { return own.crowds; })
      .def("close_calls", [](const SolvedShot& own) { return own.close_calls; })
      .def("pack", [](const SolvedShot& own) { return ByteString{detail::pack_solved(own)}; }, WithoutGil());
  py::class_<ShotSolver>(module, "Solver").def("solve", solve_written, WithoutGil());
  py::class_<WrittenShot>(module, "Shot")
      .def("with_seed",
           [](WrittenShot own, std::uint64_t seed) {
             own.shot.seed = seed;
             return own;
           })
      .def("libraries", library_keys)
      .def("characters", character_keys)
      .def("libraries_in_use", [](const WrittenShot& own) { return detail::libraries_in_use(own.shot); })
      .def("most_shards", [](const WrittenShot& own) { return detail::most_shards(own.shot); })
      .def("require_no_part",
           [](const WrittenShot& own, const Path& file) { detail::require_no_part_of(own.shot, file); })
      .def("graph", graph_of_library, WithoutGil())
      .def("solver", solver_for, WithoutGil())
      .def("bend", bent_clip, WithoutGil())
      .def("pack", packed_shot, WithoutGil());
  py::class_<detail::UnpackedShot>(module, "UnpackedShot").def("solve", solve_unpacked, WithoutGil());
  module.def("parse_shot", written_shot, WithoutGil())
      .def("unpack_shot", unpacked_shot, WithoutGil())
      .def(
          "unpack_solved", [](const ByteString& bytes) { return detail::unpack_solved(bytes.value); }, WithoutGil())
      .def("gather_solved", gathered_parcels, WithoutGil());
}

}  // namespace gambol::python
