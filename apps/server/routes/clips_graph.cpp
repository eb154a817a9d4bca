// The motion graph of a folder or of a shot's library. Its types are in studio/src/workspaces/clips/api.ts.

#include "gambol/core/files.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/graph/detail/transition_map.h"
#include "gambol/shot/played_transition.h"
#include "gambol/shot/solve_shot.h"
#include "server/routes.h"
#include "server/routes/clips_starter.h"
#include "server/scene_data.h"
#include "server/shelf.h"

namespace gambol::server {
namespace {

constexpr std::size_t kKeptGraphs = 3, kLargestMapSide = 1024;

struct MappedGraph {
  explicit MappedGraph(MotionGraph built) : graph(std::move(built)), map(graph.library()) {}

  MotionGraph graph;
  detail::TransitionMap map;
};

/// `source` is a shot file, a folder with its final slash, or the generated clips.
std::vector<ShotLibrary> libraries_of(const Folder& folder, const Request& request) {
  const std::string& source = request.text("source");
  if (source == kStarterPath) return {ShotLibrary{.spec = {.starter = true}}};
  if (!source.empty() && !source.ends_with('/')) return read_shot(folder.resolve(source)).libraries;
  ShotLibrary library{.place = ""};
  library.spec.clips.push_back({.files = source.empty() ? folder.root() : folder.resolve(source)});
  return {library};
}

/// What a library's entries name, whether or not it can be built.
Response list_library(const Folder& folder, const Request& request) {
  const std::vector<ShotLibrary> libraries = libraries_of(folder, request);
  const LibrarySpec& spec = libraries[index_in(request, "library", libraries.size())].spec;
  Json files = Json::array(), places = Json::array();
  for (const ClipEntry& entry : spec.clips)
    for (const std::filesystem::path& match : find_files(entry.files))
      for (const auto& file : std::filesystem::is_directory(match) ? find_files(match / "*") : std::vector{match})
        files.push_back({{"path", folder.name_of(file)}, {"clip", entry.clip}});
  for (const ShotLibrary& library : libraries) places.push_back(library.place);
  return json_response({{"files", files}, {"starter", spec.starter}, {"libraries", places}});
}

Json library_clip_json(const Folder& folder, const Library& library, const LibraryClip& clip) {
  Json labels = Json::array();
  for (int label = 0; label < std::ssize(library.labels) && !clip.mirrored; ++label)
    for (const auto& run :
         detail::runs_of(clip.count, [&](int at) { return library.frames[clip.first + at].has(label); }))
      labels.push_back({{"name", library.labels[label]},
                        {"from", clip.time_of(clip.first + run.first)},
                        {"to", clip.time_of(clip.first + std::min(run.last, clip.count - 1))}});
  return {{"name", clip.name},         {"path", clip.file.empty() ? kStarterPath : folder.name_of(clip.file)},
          {"mirrored", clip.mirrored}, {"first", clip.first},
          {"count", clip.count},       {"start", clip.start},
          {"labels", labels}};
}

Response send_graph(const Folder& folder, Shelf<MappedGraph>& graphs, const Request& request) {
  const std::vector<ShotLibrary> libraries = libraries_of(folder, request);
  // What would be warned of is in the list of what was dropped, and is no news each time a label changes.
  Monitor quiet = request.monitor;
  quiet.on_warning = nullptr;
  MappedGraph mapped(
      build_graph(libraries[index_in(request, "library", libraries.size())], folder.scratch("graphs"), quiet));
  const MotionGraph& graph = mapped.graph;
  const Library& library = graph.library();
  Json head = {{"rate", kLibraryRate}, {"frames", library.size()}, {"framesKept", graph.frames_kept()}};
  head["labels"] = graph.labels();
  head["clips"] = head["dropped"] = Json::array();
  for (const LibraryClip& clip : library.clips) head["clips"].push_back(library_clip_json(folder, library, clip));
  for (const Dropped& part : graph.dropped())
    head["dropped"].push_back({{"clip", part.clip}, {"from", part.from}, {"to", part.to}, {"reason", part.reason}});
  std::vector<std::int32_t> from, to;
  std::vector<float> distances;
  for (const Transition& transition : graph.transitions()) {
    from.push_back(transition.from);
    to.push_back(transition.to);
    distances.push_back(transition.distance);
  }
  std::vector<std::uint8_t> kept(library.size());
  for (int frame = 0; frame < library.size(); ++frame) kept[frame] = graph.is_kept(frame) ? 1 : 0;
  PacketWriter packet;
  head["from"] = packet.add(from);
  head["to"] = packet.add(to);
  head["distances"] = packet.add(distances);
  head["kept"] = packet.add(kept);
  head["rig"] = rig_json(packet, Character{.skeleton = library.figure.skeleton});
  head["rig"]["hips"] = library.figure.body.hips;
  head["id"] = graphs.put(std::move(mapped));
  return packet.response(head);
}

/// Distances in steps of 2 mm, for every `step`th frame from `row` and from `column`.
Response send_map_part(const detail::TransitionMap& map, const Request& request) {
  const int row = index_in(request, "row", map.size()), column = index_in(request, "column", map.size());
  const int step = std::max(index_in(request, "step", map.size() + 1), 1);
  const int side = index_in(request, "side", kLargestMapSide + 1);
  const auto count_from = [&](int first) { return std::min(side, (map.size() - first + step - 1) / step); };
  const int height = count_from(row), width = count_from(column);
  std::vector<std::uint8_t> distances;
  distances.reserve(static_cast<std::size_t>(height) * width);
  for (int y = 0; y < height; ++y) {
    request.monitor.progress("comparing frames", static_cast<double>(y) / height);
    for (int x = 0; x < width; ++x)
      distances.push_back(
          static_cast<std::uint8_t>(std::min(255.0f, 500 * map.distance(row + y * step, column + x * step))));
  }
  PacketWriter packet;
  const Json entry = packet.add(distances);
  return packet.response({{"width", width}, {"height", height}, {"distances", entry}});
}

Response send_transition(const MappedGraph& mapped, const Request& request) {
  const Library& library = mapped.graph.library();
  const int from = index_in(request, "from", library.size()), to = index_in(request, "to", library.size());
  const std::span<const Transition> leaving = mapped.graph.leaving(from);
  const auto chosen = std::ranges::find(leaving, to, &Transition::to);
  const Transition transition =
      chosen != leaving.end() ? *chosen : Transition{from, to, mapped.map.distance(from, std::max(to - 1, 0))};
  const PlayedTransition played = play_transition(library, transition);
  PacketWriter packet;
  const Json motion = motion_json(packet, library.figure.skeleton, 0, kLibraryRate, played.poses.size(),
                                  [&](double time, std::span<Transform> pose) {
                                    std::ranges::copy(played.poses[std::lround(time * kLibraryRate)], pose.begin());
                                  });
  return packet.response({{"motion", motion},
                          {"from", from},
                          {"to", to},
                          {"cut", played.cut},
                          {"fade", played.fade},
                          {"distance", transition.distance},
                          {"inGraph", chosen != leaving.end()}});
}

void add_clip_graph_routes(Studio& studio) {
  const auto graphs =
      std::make_shared<Shelf<MappedGraph>>(kKeptGraphs, Error("this graph is no longer open", "reload the page"));
  studio.get("/api/clips/library", [&studio](const Request& request) { return list_library(studio.folder, request); });
  studio.get("/api/clips/graph",
             [&studio, graphs](const Request& request) { return send_graph(studio.folder, *graphs, request); });
  studio.get("/api/clips/map", [graphs](const Request& request) {
    return send_map_part(graphs->get(request.number("graph"))->map, request);
  });
  studio.get("/api/clips/transition", [graphs](const Request& request) {
    return send_transition(*graphs->get(request.number("graph")), request);
  });
}

const RouteGroup clip_graph_routes(add_clip_graph_routes);

}  // namespace
}  // namespace gambol::server
