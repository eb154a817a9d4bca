// One frame of a 50,000-vertex tube with 20 corrections that all act at once.

#include "bench/sample_clips.h"
#include "gambol/correct/sculpt.h"

namespace gambol::bench {
namespace {

constexpr int kSides = 50, kBends = 20;
constexpr float kSpacing = 0.01f, kRadius = kSides * kSpacing / (2 * kPi);
/// Each bend has this many rings of the tube to itself.
constexpr int kRingsPerBend = 50;

/// The tube's middle line turns by `angles[bend]` in the middle of each bend's stretch.
std::vector<Vec3> bent_tube(int rings, std::span<const float> angles) {
  constexpr int kBentRings = 20;
  std::vector<Vec3> points;
  Transform ring_frame;
  for (int ring = 0; ring < rings; ++ring) {
    const int bend = ring / kRingsPerBend;
    if (bend < kBends && std::abs(ring % kRingsPerBend - kRingsPerBend / 2) < kBentRings / 2)
      ring_frame.rotation *= rotation_about(Vec3::UnitZ(), angles[bend] / kBentRings * (bend % 2 == 0 ? 1 : -1));
    ring_frame.translation += ring_frame.rotation * Vec3(kSpacing, 0, 0);
    for (int side = 0; side < kSides; ++side)
      points.push_back(ring_frame * (rotation_about(Vec3::UnitX(), 2 * kPi * side / kSides) * Vec3(0, kRadius, 0)));
  }
  return points;
}

struct Scene {
  CorrectionSet set;
  std::vector<Vec3> frame;
};

/// Each sculpt swells `sculpted_rings` rings round its bend.
Scene make_scene(int rings, int sculpted_rings) {
  std::array<float, kBends> angles{};
  Scene scene{{.rest = {.positions = bent_tube(rings, angles)}}};
  for (std::uint32_t vertex = 0; vertex + kSides < scene.set.rest.positions.size(); ++vertex) {
    const std::uint32_t beside = vertex - vertex % kSides + (vertex + 1) % kSides;
    scene.set.rest.add_face(std::array{vertex, beside, beside + kSides});
    scene.set.rest.add_face(std::array{vertex, beside + kSides, vertex + kSides});
  }
  for (int bend = 0; bend < kBends; ++bend) {
    angles.fill(0);
    angles[bend] = radians(70);
    Correction correction{.name = std::to_string(bend), .posed = bent_tube(rings, angles)};
    const std::vector<Vec3> normals = vertex_normals(scene.set.rest, correction.posed);
    SculptPatch& patch = correction.patches.emplace_back();
    const int first_ring = bend * kRingsPerBend + (kRingsPerBend - sculpted_rings) / 2;
    for (int place = 0; place < sculpted_rings * kSides; ++place) {
      const int ring = place / kSides;
      patch.moved.push_back(first_ring * kSides + place);
      patch.offsets.emplace_back(0.02f * std::sin(kPi * (ring + 0.5f) / sculpted_rings) * normals[patch.moved.back()]);
    }
    patch.region = patch.moved;
    scene.set.corrections.push_back(std::move(correction));
  }
  angles.fill(radians(55));
  scene.frame = bent_tube(rings, angles);
  return scene;
}

void correct_frames(benchmark::State& state, int rings, int sculpted_rings) {
  const Scene scene = make_scene(rings, sculpted_rings);
  Corrector corrector(scene.set);
  std::vector<Vec3> positions = scene.frame;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const std::uint32_t vertex : corrector.movable_vertices()) positions[vertex] = scene.frame[vertex];
    corrector.apply(positions);
    benchmark::ClobberMemory();
  }
  count_each(state, "moved_vertex", corrector.movable_vertices().size());
  state.counters["vertices"] = static_cast<double>(positions.size());
  state.counters["moved"] = static_cast<double>(corrector.movable_vertices().size());
  state.counters["acting"] =
      static_cast<double>(std::ranges::count_if(corrector.weights(), [](float weight) { return weight > 0.5f; }));
}

/// The least that the plain method does: 100 smoothing passes over the whole mesh, before any frame or weight.
void smooth_whole_mesh(benchmark::State& state) {
  const std::vector<Vec3> frame = make_scene(1000, 2).frame;
  std::vector<Vec3> from = frame, to = frame;
  for ([[maybe_unused]] const auto iteration : state) {
    from = frame;
    for (int pass = 0; pass < 100; ++pass) {
      for (std::size_t at = kSides + 1; at + kSides + 1 < from.size(); ++at)
        to[at] = (from[at - kSides - 1] + from[at - kSides] + from[at - 1] + from[at + 1] + from[at + kSides] +
                  from[at + kSides + 1]) /
                 6;
      from.swap(to);
    }
    benchmark::DoNotOptimize(from.data());
  }
}

BENCHMARK(smooth_whole_mesh)->Name("correct/smoothing_passes")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(correct_frames, all, 1000, 50)->Name("correct/all_sculpted")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(correct_frames, some, 1000, 20)->Name("correct/two_fifths_sculpted")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(correct_frames, large, 4000, 20)->Name("correct/same_on_200000")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
