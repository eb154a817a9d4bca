#include "gambol/puppet/rig.h"

#include <fmt/core.h>

#include <queue>

#include "gambol/puppet/detail/depth_order.h"
#include "gambol/puppet/detail/handle_label.h"
#include "gambol/puppet/detail/mesher.h"
#include "gambol/puppet/detail/touching.h"
#include "gambol/puppet/weights.h"

namespace gambol::puppet {
namespace {

// In cells of the silhouette. The outline strays by less than the margin, so the mesh covers the figure.
constexpr int kCells = 900;
constexpr float kMargin = 2.3f;
constexpr float kOutlineTolerance = 1.3f;
constexpr float kInside = 2.8f;  // A point this far from any empty cell is within the outline.
constexpr float kApart = 1.5f;   // The least distance between handles.
// As shares of the figure's size.
constexpr float kSnapReach = 0.1f;
constexpr float kFreePivotGap = 0.06f;
constexpr std::size_t kMostFreePivots = 16;

/// Moves each handle that is not well inside to the nearest cell that is.
void snap(Handles& handles, const Silhouette& shape, const std::vector<float>& room) {
  for (int index = 0; index < std::ssize(handles.points); ++index) {
    Vec2& at = handles.points[index].at;
    const auto earlier = std::span(handles.points).first(index);
    const auto crowder = [&](const Vec2& point) {
      return std::ranges::find_if(earlier, [&](const Handle& other) { return (other.at - point).norm() < kApart; });
    };
    if (room[shape.cell_at(at)] >= kInside) {
      if (const auto other = crowder(at); other != earlier.end())
        throw Error(
            fmt::format("{} and {} are in the same place",
                        handle_label(handles, static_cast<int>(other - earlier.begin())), handle_label(handles, index)),
            "move or remove one");
      continue;
    }
    float least = kSnapReach * shape.size + kInside;
    std::optional<Vec2> nearest;
    for (int cell = 0; cell < shape.cells(); ++cell) {
      if (room[cell] < kInside) continue;
      const Vec2 centre = shape.centre(cell);
      if ((centre - at).norm() >= least || crowder(centre) != earlier.end()) continue;
      least = (centre - at).norm();
      nearest = centre;
    }
    if (!nearest)
      throw Error(handle_label(handles, index) + " is far outside the figure",
                  "give pixels of the upright picture, from its top left corner");
    at = *nearest;
  }
}

/// Points that must be vertices, and for each transform those of them that follow it alone.
struct Anchors {
  std::vector<Vec2> seeds;
  std::vector<std::vector<int>> of_transform;
};

/// A bone holds only its middle, and leaves as much to each joint as the figure is thick there, so that joints bend
/// in a curve.
Anchors place_anchors(const Handles& handles, const Silhouette& shape, const std::vector<float>& room, float spacing) {
  Anchors anchors;
  for (const Handle& handle : handles.points) {
    anchors.of_transform.push_back({static_cast<int>(anchors.seeds.size())});
    anchors.seeds.push_back(handle.at);
  }
  for (const auto [from, to] : handles.bones) {
    const Vec2 start = handles.points[from].at, along = handles.points[to].at - start;
    const float length = along.norm();
    const auto left_to = [&](int joint) {
      return std::clamp(1.5f * room[shape.cell_at(handles.points[joint].at)] / length, 0.2f, 0.5f);
    };
    const float first = left_to(from), span = 1 - left_to(to) - first;
    const int parts = static_cast<int>(std::ceil(span * length / spacing - 0.3f));
    std::vector<int>& held = anchors.of_transform.emplace_back();
    for (int part = 0; part <= parts; ++part) {
      const float fraction = parts == 0 ? 0.5f : static_cast<float>(part) / static_cast<float>(parts);
      const Vec2 point = start + along * (first + span * fraction);
      const float free = room[shape.cell_at(point)], gap = std::max(kApart, std::min(spacing, free) / 4);
      if (free < kInside + 1) continue;
      if (std::ranges::any_of(anchors.seeds, [&](const Vec2& seed) { return (seed - point).norm() < gap; })) continue;
      held.push_back(static_cast<int>(anchors.seeds.size()));
      anchors.seeds.push_back(point);
    }
  }
  return anchors;
}

/// Vertices that are far from all `anchors` and from each other along the mesh's edges, farthest first.
std::vector<int> remote_vertices(const FlatMesh& mesh, std::size_t anchors, float least_gap) {
  std::vector<std::vector<int>> neighbours(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles)
    for (const int vertex : triangle)
      neighbours[vertex].insert(neighbours[vertex].end(), triangle.begin(), triangle.end());
  std::vector<float> distances(mesh.vertices.size(), std::numeric_limits<float>::max());
  std::priority_queue<std::pair<float, int>> open;
  for (std::size_t vertex = 0; vertex < anchors; ++vertex) open.emplace(0.0f, vertex);
  std::vector<int> remote;
  while (remote.size() < kMostFreePivots) {
    while (!open.empty()) {
      const auto [nearness, vertex] = open.top();
      open.pop();
      if (-nearness >= distances[vertex]) continue;
      distances[vertex] = -nearness;
      for (const int next : neighbours[vertex])
        if (const float further = (mesh.vertices[next] - mesh.vertices[vertex]).norm() - nearness;
            further < distances[next])
          open.emplace(-further, next);
    }
    const auto farthest = std::ranges::max_element(distances);
    if (*farthest < least_gap) break;
    remote.push_back(static_cast<int>(farthest - distances.begin()));
    open.emplace(0.0f, remote.back());
  }
  return remote;
}

/// The heaviest few, each less the heaviest of those left out, so that a weight fades before it is dropped.
std::vector<Influence> heaviest(const WeightTable& weights) {
  std::vector<Influence> kept, row(std::max<Eigen::Index>(weights.cols(), Rig::kInfluences + 1));
  for (int vertex = 0; vertex < weights.rows(); ++vertex) {
    std::ranges::fill(row, Influence{});
    for (int slot = 0; slot < weights.cols(); ++slot) row[slot] = {slot, static_cast<float>(weights(vertex, slot))};
    std::ranges::partial_sort(row, row.begin() + Rig::kInfluences + 1, {},
                              [](const Influence& one) { return std::pair(-one.weight, one.slot); });
    const float dropped = row[Rig::kInfluences].weight * 0.999f;
    const auto top = std::span(row).first(Rig::kInfluences);
    float sum = 0;
    for (const Influence& one : top) sum += one.weight - dropped;
    for (const Influence& one : top) kept.push_back({one.weight > 0 ? one.slot : 0, (one.weight - dropped) / sum});
  }
  return kept;
}

}  // namespace

Rig build_rig(const Picture& figure, Handles handles, const RigOptions& options, const Monitor& monitor) {
  validate(handles);
  if (options.vertices < 50 || options.vertices > 100'000)
    throw Error(fmt::format("a mesh of {} vertices is asked for", options.vertices), "ask for 50 to 100000");
  monitor.progress("mesh", 0);
  Silhouette shape = find_silhouette(figure, kCells);
  Handles in_cells = handles;
  for (Handle& handle : in_cells.points) {
    handle.at = shape.from_picture(handle.at);
    fill_hole_at(shape, handle.at, kSnapReach / 2 * shape.size);  // The middle of a head that is only a ring.
  }
  part_touching_limbs(shape, in_cells);
  thicken(shape, kMargin);
  const std::vector<float> room = thickness(shape);
  snap(in_cells, shape, room);

  const auto area = static_cast<float>(std::ranges::count(shape.solid, 1));
  const float spacing = std::sqrt(1.1f * area / static_cast<float>(options.vertices));
  Anchors anchors = place_anchors(in_cells, shape, room, spacing);
  Rig rig{.handles = std::move(handles),
          .mesh = mesh_outline(trace_outline(shape, kOutlineTolerance), anchors.seeds, spacing)};
  std::vector<Vec2>& vertices = rig.mesh.vertices;
  for (Vec2& vertex : vertices) vertex = shape.to_picture(vertex);
  for (std::size_t handle = 0; handle < in_cells.points.size(); ++handle) {
    Vec2& at = rig.handles.points[handle].at;
    if (in_cells.points[handle].at != shape.from_picture(at)) at = vertices[handle];
    vertices[handle] = at;  // As given, and not as rounded for meshing.
    rig.pivots.push_back(at);
  }
  for (const auto [from, to] : rig.handles.bones) rig.pivots.emplace_back((vertices[from] + vertices[to]) / 2);

  order_by_depth(rig.mesh, rig.handles, anchors.of_transform);
  // Transforms that nothing drives let the parts far from any handle keep their shape.
  for (const int vertex : remote_vertices(rig.mesh, anchors.seeds.size(), kFreePivotGap * shape.size / shape.scale)) {
    anchors.of_transform.push_back({vertex});
    rig.pivots.push_back(vertices[vertex]);
  }

  std::vector<Vec3> in_space(vertices.size());
  std::ranges::transform(vertices, in_space.begin(), [](const Vec2& at) { return Vec3(at.x(), at.y(), 0); });
  rig.influences = heaviest(biharmonic_weights(in_space, rig.mesh.triangles, anchors.of_transform, monitor));
  return rig;
}

void validate(const Rig& rig) {
  validate(rig.handles);
  const auto require = [](bool holds, const char* cause) {
    if (!holds) throw Error(std::string("the rig ") + cause, "make it again from its picture and handles");
  };
  const auto& [vertices, triangles] = rig.mesh;
  const auto is_usable = [](const Vec2& point) { return (point.array().abs() < 1e6f).all(); };
  require(!triangles.empty(), "has no triangles");
  require(std::ranges::all_of(vertices, is_usable) && std::ranges::all_of(rig.pivots, is_usable) &&
              std::ranges::all_of(rig.handles.points, is_usable, &Handle::at),
          "has a position that is not a usable number");
  for (const auto& [a, b, c] : triangles) {
    require(std::min({a, b, c}) >= 0 && std::max({a, b, c}) < std::ssize(vertices), "has a triangle with no vertex");
    require(signed_area(vertices[a], vertices[b], vertices[c]) > 0, "has a triangle that is flat or inside out");
  }
  for (const auto [from, to] : rig.handles.bones)
    require(rig.handles.points[from].at != rig.handles.points[to].at, "has a bone of no length");
  require(rig.pivots.size() >= rig.handles.points.size() + rig.handles.bones.size() &&
              rig.pivots.size() <= Rig::kMostTransforms,
          "has pivots that don't fit its handles and bones");
  require(rig.influences.size() == vertices.size() * Rig::kInfluences, "has weights that don't fit its vertices");
  for (std::size_t first = 0; first < rig.influences.size(); first += Rig::kInfluences) {
    float sum = 0;
    for (const auto [slot, weight] : std::span(rig.influences).subspan(first, Rig::kInfluences)) {
      require(slot >= 0 && slot < std::ssize(rig.pivots) && weight >= 0, "has a weight that is out of range");
      sum += weight;
    }
    require(std::abs(sum - 1) < 1e-3f, "has weights that don't sum to 1");
  }
}

std::vector<Affine2> to_transforms(std::span<const float> columns) {
  std::vector<Affine2> transforms(columns.size() / 6);
  for (std::size_t index = 0; index < transforms.size(); ++index)
    transforms[index].matrix() = Eigen::Map<const Affine2::MatrixType>(&columns[6 * index]);
  return transforms;
}

std::vector<Vec2> skin(const Rig& rig, std::span<const Affine2> transforms) {
  if (transforms.size() != rig.pivots.size())
    throw Error(fmt::format("{} transforms are given for {} pivots", transforms.size(), rig.pivots.size()),
                "give one for each");
  std::vector<Vec2> posed(rig.mesh.vertices.size(), Vec2::Zero());
  for (std::size_t entry = 0; entry < rig.influences.size(); ++entry) {
    const std::size_t vertex = entry / Rig::kInfluences;
    posed[vertex] +=
        rig.influences[entry].weight * (transforms[rig.influences[entry].slot] * rig.mesh.vertices[vertex]);
  }
  return posed;
}

}  // namespace gambol::puppet
