// Weights and posing with 8 point handles. puppet_libigl.sh runs libigl on the same meshes: for it, each mesh is saved
// with its handles and weights in the folder $GAMBOL_BENCH_MESHES.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/corpus.h"
#include "gambol/core/files.h"
#include "gambol/puppet/example_drawing.h"
#include "gambol/puppet/photo.h"
#include "gambol/puppet/pose_model.h"
#include "gambol/puppet/poser.h"
#include "gambol/puppet/weight_files.h"

namespace gambol::bench {
namespace {

using namespace puppet;

const Picture& figure() {
  static const Picture picture = [] {
    if (corpus().empty()) return example_figure(800);
    Picture mask = load_photo(corpus() / "drawings/crop-candycorn.mask.png");
    for (Colour& pixel : mask.pixels()) pixel.a = pixel.r;
    return mask;
  }();
  return picture;
}

/// A rig with 8 handles and, within 2%, this many vertices.
const Rig& rig_of(std::int64_t vertices) {
  static std::map<std::int64_t, Rig> rigs;
  if (rigs.contains(vertices)) return rigs[vertices];
  const Handles all = suggest_handles(figure(), BodyPlan::Human);
  Handles eight;
  for (const char* name : {"hips", "head", "left_hand", "right_hand", "left_foot", "right_foot", "left_knee", "neck"})
    eight.points.push_back(all.points.at(all.find(name)));
  Rig& rig = rigs[vertices];
  double asked = static_cast<double>(vertices);
  for (int attempt = 0; attempt < 8; ++attempt) {
    rig = build_rig(figure(), eight, {.vertices = static_cast<int>(asked)});
    const double excess = static_cast<double>(rig.mesh.vertices.size()) / static_cast<double>(vertices);
    if (std::abs(excess - 1) < 0.02) break;
    asked /= excess;
  }
  return rig;
}

void save_case(const std::filesystem::path& stem, const FlatMesh& mesh, const WeightTable& weights) {
  std::string vertices, triangles;
  for (const Vec2& at : mesh.vertices) vertices += fmt::format("{} {}\n", double{at.x()}, double{at.y()});
  for (const auto& corners : mesh.triangles) triangles += fmt::format("{}\n", fmt::join(corners, " "));
  write_file(stem.string() + ".vertices", vertices);
  write_file(stem.string() + ".triangles", triangles);
  save_weights(weights, stem.string() + ".csv");
}

void weights(benchmark::State& state) {
  const FlatMesh& mesh = rig_of(state.range()).mesh;
  std::vector<Vec3> vertices(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, vertices.begin(), [](const Vec2& at) { return Vec3(at.x(), at.y(), 0); });
  const std::vector<std::vector<int>> handles{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}};
  WeightTable found;
  for ([[maybe_unused]] const auto iteration : state) found = biharmonic_weights(vertices, mesh.triangles, handles);
  state.counters["vertices"] = static_cast<double>(vertices.size());
  if (const char* folder = std::getenv("GAMBOL_BENCH_MESHES"))
    save_case(std::filesystem::path(folder) / std::to_string(state.range()), mesh, found);
}

/// Whole frames, with three handles held and one of them moving.
void time_frames(benchmark::State& state, const Rig& rig) {
  std::optional<Poser> poser = Poser::open(pose_model(rig));
  if (!poser) return state.SkipWithError("the rig can't be posed");
  const int hand = rig.handles.find("left_hand");
  const Vec2 rest = rig.handles.points[hand].at, inwards = (rig.handles.points[0].at - rest) / 5;
  for (const int foot : {rig.handles.find("left_foot"), rig.handles.find("right_foot")})
    poser->hold(foot, rig.handles.points[foot].at.x(), rig.handles.points[foot].at.y());
  float phase = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Vec2 at = rest + inwards + Eigen::Rotation2Df(phase += 0.05f) * inwards;
    poser->hold(hand, at.x(), at.y());
    poser->step(1.0f / 60);
    benchmark::DoNotOptimize(poser->transforms().data());
  }
  state.counters["iteration"] = {Poser::kIterations,
                                 benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void pose(benchmark::State& state) { time_frames(state, rig_of(state.range())); }
void pose_skeleton(benchmark::State& state) {
  static const Rig rig = build_rig(figure(), suggest_handles(figure(), BodyPlan::Human));
  time_frames(state, rig);
}

void prepare(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state)
    state.counters["model_bytes"] =
        static_cast<double>(pose_model(build_rig(figure(), suggest_handles(figure()))).size());
}

BENCHMARK(weights)->Name("puppet_weights")->Arg(1000)->Arg(20000)->Unit(benchmark::kMillisecond);
BENCHMARK(pose)->Name("puppet_pose")->Arg(1000)->Arg(20000)->Unit(benchmark::kMicrosecond);
BENCHMARK(pose_skeleton)->Name("puppet_pose/skeleton")->Unit(benchmark::kMicrosecond);
BENCHMARK(prepare)->Name("puppet_prepare")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
