#include "gambol/correct/corrected_shot.h"

#include <fmt/core.h>

#include <atomic>

#include "gambol/rig/skinning.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

/// Each run of frames has a copy of the corrector.
constexpr std::size_t kMostRuns = 16;

std::shared_ptr<const Character> plain_character(Mesh mesh) {
  mesh.name = "mesh";
  return std::make_shared<const Character>(
      Character{.skeleton = Skeleton({{.name = "mesh"}}), .meshes = {std::move(mesh)}, .parts = {Part()}});
}

}  // namespace

VertexMatch match_shot(const CorrectionSet& set, const MeshShot& input) {
  // A character's rest pose is the shape most like the set's. A single frame may be one of the references.
  const Mesh first = surface_at(input);
  const Mesh at_rest = input.clip != nullptr ? joined_surface(posed_meshes(*input.character, nullptr, 0)) : first;
  try {
    return match_vertices(set.rest, set.rest.positions, at_rest);
  } catch (const Error&) {
    for (const Correction& correction : set.corrections) try {
        return match_vertices(set.rest, correction.posed, first);
      } catch (const Error&) {
        continue;
      }
    throw;
  }
}

float CorrectedShot::longest_offset(std::optional<std::size_t> frame) const {
  float longest = 0;
  for (const std::vector<Vec3>& row : frame ? std::span(offsets).subspan(*frame, 1) : std::span(offsets))
    for (const Vec3& offset : row) longest = std::max(longest, offset.norm());
  return longest;
}

MeshShot CorrectedShot::output() const {
  MeshShot shot = input;
  shot.positions = [this](std::size_t frame) {
    std::vector<Vec3> positions = input.positions(frame);
    for (std::size_t place = 0; place < vertices.size(); ++place) positions[vertices[place]] += offsets[frame][place];
    return positions;
  };
  return shot;
}

CorrectedShot correct_shot(const CorrectionSet& set, const Corrector& corrector, MeshShot input,
                           const Monitor& monitor) {
  if (input.times.empty()) throw Error("there is no frame to correct", "give at least one");
  const VertexMatch match = match_shot(set, input);
  if (!input.character) input.character = plain_character(set.rest);
  const std::size_t frames = input.times.size();
  CorrectedShot shot{.input = std::move(input),
                     .offsets = std::vector<std::vector<Vec3>>(frames),
                     .weights = std::vector<std::vector<float>>(frames)};
  std::ranges::transform(set.corrections, std::back_inserter(shot.names), &Correction::name);
  for (std::uint32_t vertex = 0; vertex < match.original_of.size(); ++vertex)
    if (const int original = match.original_of[vertex];
        original >= 0 && std::ranges::binary_search(corrector.movable_vertices(), static_cast<std::uint32_t>(original)))
      shot.vertices.push_back(vertex);
  const auto frame_of = [&](std::size_t frame) {
    return match.gather(shot.input.positions(frame), set.rest.positions);
  };
  // A mesh that swells or shrinks during the shot is deformed, and not in another unit.
  shot.size = size_against(set.rest, frame_of(frames / 2));
  if (shot.size != 1 && size_against(set.rest, frame_of(0)) == 1) shot.size = 1;
  if (shot.size != 1)
    monitor.warn({}, fmt::format("the mesh is {:.4g} times the size of the set's, so the corrections are scaled too",
                                 shot.size));

  const std::size_t runs = std::min(frames, kMostRuns);
  std::atomic<std::size_t> done = 0;
  detail::for_each_in_parallel(runs, [&](std::size_t run) {
    Corrector own = corrector;
    for (std::size_t frame = run * frames / runs; frame < (run + 1) * frames / runs; ++frame) {
      monitor.progress("Correcting", static_cast<double>(done++) / static_cast<double>(frames));
      const std::vector<Vec3> before = frame_of(frame);
      std::vector<Vec3> after = before;
      own.apply(after, {shot.input.times[frame], shot.size});
      shot.weights[frame].assign(own.weights().begin(), own.weights().end());
      shot.offsets[frame].reserve(shot.vertices.size());
      for (const std::uint32_t vertex : shot.vertices)
        shot.offsets[frame].emplace_back(after[match.original_of[vertex]] - before[match.original_of[vertex]]);
    }
  });
  monitor.progress("Correcting", 1);
  return shot;
}

}  // namespace gambol
