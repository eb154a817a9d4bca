#include "gambol/puppet/detail/touching.h"

#include <utility>

#include "gambol/puppet/handles.h"

namespace gambol::puppet {
namespace {

constexpr float kNoWay = 1e9f;
/// A seam is a mere touch if the way round by the bones is this many times the way across it.
constexpr float kDetour = 2.5f;

/// The distance along bones between every two handles.
Eigen::MatrixXf ways_along_bones(const Handles& handles) {
  const auto count = std::ssize(handles.points);
  Eigen::MatrixXf ways = Eigen::MatrixXf::Constant(count, count, kNoWay);
  ways.diagonal().setZero();
  for (const auto [from, to] : handles.bones)
    ways(from, to) = ways(to, from) = (handles.points[to].at - handles.points[from].at).norm();
  for (int by = 0; by < count; ++by)
    for (int from = 0; from < count; ++from)
      for (int to = 0; to < count; ++to) ways(from, to) = std::min(ways(from, to), ways(from, by) + ways(by, to));
  return ways;
}

/// A point of a bone.
struct Marrow {
  Bone bone;
  float from_start;
  float to_end;
};

float way_between(const Marrow& a, const Marrow& b, const Eigen::MatrixXf& ways) {
  const auto from = [&](int handle) {
    return std::min(ways(handle, b.bone.from) + b.from_start, ways(handle, b.bone.to) + b.to_end);
  };
  return std::min(a.from_start + from(a.bone.from), a.to_end + from(a.bone.to));
}

/// Takes the marked cells that are joined to `start` out of `marked`.
std::vector<int> take_patch(const Silhouette& shape, std::vector<std::uint8_t>& marked, int start) {
  std::vector<int> patch{start};
  marked[start] = 0;
  for (std::size_t next = 0; next < patch.size(); ++next)
    for (const int step : shape.neighbours())
      if (const int cell = patch[next] + step; std::exchange(marked[cell], 0)) patch.push_back(cell);
  return patch;
}

/// How many separate stretches of empty cells a seam reaches: 2 if it runs from edge to edge.
int count_shores(const Silhouette& shape, const std::vector<int>& seam) {
  std::vector<std::uint8_t> shore(shape.cells());
  for (const int cell : seam)
    for (const int step : shape.neighbours()) shore[cell + step] = shape.solid[cell + step] ? 0 : 1;
  int count = 0;
  for (int cell = 0; cell < shape.cells(); ++cell)
    if (shore[cell] && !take_patch(shape, shore, cell).empty()) ++count;
  return count;
}

bool is_one_piece(const Silhouette& shape) {
  std::vector<std::uint8_t> left = shape.solid;
  take_patch(shape, left, static_cast<int>(std::ranges::find(left, 1) - left.begin()));
  return std::ranges::find(left, 1) == left.end();
}

}  // namespace

void part_touching_limbs(Silhouette& shape, const Handles& handles) {
  if (handles.bones.size() < 3) return;
  std::vector<Marrow> marrow;
  std::vector<int> sources;
  for (const Bone& bone : handles.bones) {
    const Vec2 start = handles.points[bone.from].at, along = handles.points[bone.to].at - start;
    const float length = along.norm();
    for (int step = 0; step < static_cast<int>(length); ++step) {
      const auto gone = static_cast<float>(step);
      marrow.push_back({bone, gone, length - gone});
      sources.push_back(shape.cell_at(start + along * gone / length));
    }
  }
  // With this lead a thick part keeps all of itself, and the seam runs along its edge.
  const std::vector<float> room = thickness(shape);
  const Spread flesh = spread(shape, sources, {}, room);
  const auto depth = [&](int cell) { return flesh.cost[cell] + room[sources[flesh.source[cell]]]; };
  const Eigen::MatrixXf ways = ways_along_bones(handles);
  std::vector<std::uint8_t> on_seam(shape.cells());
  for (int cell = 0; cell < shape.cells(); ++cell)
    for (const int step : shape.neighbours()) {
      if (flesh.source[cell] < 0) break;
      if (flesh.source[cell + step] <= flesh.source[cell]) continue;
      const Marrow &here = marrow[flesh.source[cell]], &there = marrow[flesh.source[cell + step]];
      if (here.bone.from == there.bone.from && here.bone.to == there.bone.to) continue;
      const float round = way_between(here, there, ways), across = depth(cell) + depth(cell + step);
      if (round < kNoWay && round > kDetour * across + shape.size / 10) on_seam[cell] = 1;
    }
  for (int start = 0; start < shape.cells(); ++start) {
    if (!on_seam[start]) continue;
    const std::vector<int> seam = take_patch(shape, on_seam, start);
    if (count_shores(shape, seam) < 2) continue;
    for (const int cell : seam) shape.solid[cell] = 0;
    if (is_one_piece(shape)) continue;
    for (const int cell : seam) shape.solid[cell] = 1;
  }
}

}  // namespace gambol::puppet
