#include "gambol/puppet/detail/rehearsal.h"

#include <bit>

#include "gambol/puppet/poser.h"

namespace gambol::puppet {
namespace {

constexpr unsigned kPoses = 8;
constexpr float kBend = radians(50);
constexpr float kForkBend = radians(8);  // Where bones fork, they are part of a trunk.

/// 1 or -1. Over the poses, most pairs of handles get every pair of signs.
float sign(unsigned pose, int handle) {
  return std::popcount(pose & (1 + static_cast<unsigned>(handle) % (kPoses - 1))) % 2 == 0 ? 1 : -1;
}

std::vector<Vec2> exercise(const Handles& handles, unsigned pose) {
  const int count = static_cast<int>(handles.points.size());
  const auto rest = [&](int handle) { return handles.points[handle].at; };
  std::vector<std::vector<int>> joined(count);
  for (const auto [from, to] : handles.bones) {
    joined[from].push_back(to);
    joined[to].push_back(from);
  }
  Vec2 middle = Vec2::Zero();
  for (const Handle& handle : handles.points) middle += handle.at / static_cast<float>(count);
  std::vector<int> inner_first(count);
  std::iota(inner_first.begin(), inner_first.end(), 0);
  std::ranges::sort(inner_first, {}, [&](int handle) {
    return std::tuple(joined[handle].empty(), joined[handle].size() < 3, (rest(handle) - middle).norm(), handle);
  });

  std::vector<Vec2> posed(count);
  std::vector<float> turns(count);
  std::vector<int> done;
  const auto swing = [&](int handle, int about, float angle) {
    turns[handle] = turns[about] + angle * sign(pose, handle);
    posed[handle] = posed[about] + Eigen::Rotation2Df(turns[handle]) * (rest(handle) - rest(about));
    done.push_back(handle);
  };
  const auto is_done = [&](int handle) { return std::ranges::find(done, handle) != done.end(); };
  for (const int root : inner_first) {
    if (is_done(root)) continue;
    if (done.empty() || !joined[root].empty()) {
      posed[root] = rest(root);
      done.push_back(root);
    } else {
      swing(root, std::ranges::min(done, {}, [&](int other) { return (rest(other) - rest(root)).norm(); }), kBend / 3);
    }
    for (std::size_t next = done.size() - 1; next < done.size(); ++next) {
      const int joint = done[next];
      for (const int child : joined[joint])
        if (!is_done(child)) swing(child, joint, joined[joint].size() > 2 ? kForkBend : kBend);
    }
  }
  return posed;
}

}  // namespace

std::vector<float> rehearse(const Rig& rig, std::string_view model) {
  const auto& [vertices, triangles] = rig.mesh;
  std::vector<float> at_vertices(vertices.size(), 1);
  const std::optional<Poser> at_rest = Poser::open(model);
  for (unsigned pose = 0; at_rest && pose < kPoses; ++pose) {
    Poser poser = *at_rest;
    const std::vector<Vec2> targets = exercise(rig.handles, pose);
    for (int handle = 0; handle < std::ssize(targets); ++handle)
      if (rig.handles.points[handle].floppy == 0) poser.hold(handle, targets[handle].x(), targets[handle].y());
    poser.step(0);
    const std::vector<Vec2> posed = skin(rig, to_transforms(poser.transforms()));
    for (const auto& [a, b, c] : triangles) {
      const float kept = signed_area(posed[a], posed[b], posed[c]) / signed_area(vertices[a], vertices[b], vertices[c]);
      for (const int vertex : {a, b, c}) at_vertices[vertex] = std::min(at_vertices[vertex], kept);
    }
  }
  std::vector<float> kept;
  kept.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles) kept.push_back((at_vertices[a] + at_vertices[b] + at_vertices[c]) / 3);
  return kept;
}

}  // namespace gambol::puppet
