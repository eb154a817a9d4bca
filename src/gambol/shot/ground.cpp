#include "gambol/shot/ground.h"

#include <array>

#include "gambol/rig/skinning.h"

namespace gambol {
namespace {

using Box = Eigen::AlignedBox3f;
using Corners = std::array<Vec3, 3>;

constexpr int kLeafSize = 6;
/// A face whose normal rises less than this is a wall, and has no height.
constexpr double kLeastUpward = 0.02;
/// Metres by which faces are widened, so that nothing falls through a seam.
constexpr float kSeam = 2e-4f;
/// Surfaces nearer than this are one: the two faces of an edge, or a face that is there twice.
constexpr float kSameSurface = 1e-3f;

Box box_of(const Corners& face) { return Box(face[0]).extend(face[1]).extend(face[2]); }

Eigen::Vector3d from_first(const Corners& face, const Vec3& point) {
  return point.cast<double>() - face[0].cast<double>();
}

bool is_wall(const Eigen::Vector3d& normal) {
  return square(normal.y()) <= square(kLeastUpward) * normal.squaredNorm();
}

std::optional<Ground::Surface> surface_of(const Corners& face, const Vec2& place) {
  const Eigen::Vector3d b = from_first(face, face[1]), c = from_first(face, face[2]);
  const Eigen::Vector3d point = from_first(face, from_ground(place)), normal = b.cross(c);
  const double side = normal.y() < 0 ? -1 : 1;
  const auto outside = [&](const Eigen::Vector3d& edge, const Eigen::Vector3d& offset) {
    const double area = side * (edge.z() * offset.x() - edge.x() * offset.z());
    return area < 0 && square(area) > square(kSeam) * (square(edge.x()) + square(edge.z()));
  };
  if (outside(b, point) || outside(c - b, point - b) || outside(-c, point - c) || is_wall(normal)) return std::nullopt;
  const double rise = -(normal.x() * point.x() + normal.z() * point.z()) / normal.y();
  const double within = std::clamp(rise, std::min({0.0, b.y(), c.y()}), std::max({0.0, b.y(), c.y()}));
  return Ground::Surface{static_cast<float>(face[0].y() + within), (side * normal.normalized()).cast<float>()};
}

// Möller and Trumbore's test, from either side.
bool crosses(const Corners& face, const Vec3& from, const Vec3& to) {
  constexpr double kEdge = 1e-6;
  const Eigen::Vector3d b = from_first(face, face[1]), c = from_first(face, face[2]);
  const Eigen::Vector3d start = from_first(face, from), way = from_first(face, to) - start;
  const Eigen::Vector3d p = way.cross(c), q = start.cross(b);
  const double volume = b.dot(p);
  if (volume == 0) return false;
  const double u = start.dot(p) / volume, v = way.dot(q) / volume, t = c.dot(q) / volume;
  return u >= -kEdge && v >= -kEdge && u + v <= 1 + kEdge && t >= 0 && t <= 1;
}

}  // namespace

/// A hierarchy of boxes, split at the median. A branch's first child follows it.
struct Ground::Tree {
  struct Node {
    Box box;
    int first = 0;  ///< A leaf's first face, or a branch's second child.
    int count = 0;  ///< 0 for a branch.
  };
  struct Entry {
    Vec3 centre;
    int face;
  };

  explicit Tree(const std::vector<Corners>& unsorted) {
    std::vector<Entry> entries(unsorted.size());
    for (int face = 0; face < std::ssize(unsorted); ++face) entries[face] = {box_of(unsorted[face]).center(), face};
    faces.reserve(unsorted.size());
    add_node(entries, unsorted);
  }

  void add_node(std::span<Entry> entries, const std::vector<Corners>& unsorted) {
    const std::size_t index = nodes.size();
    nodes.emplace_back();
    Box box;
    if (std::ssize(entries) <= kLeafSize) {
      nodes[index].first = static_cast<int>(faces.size());
      nodes[index].count = static_cast<int>(entries.size());
      for (const Entry& entry : entries) box.extend(box_of(faces.emplace_back(unsorted[entry.face])));
      nodes[index].box = Box(box.min().array() - kSeam, box.max().array() + kSeam);
      return;
    }
    for (const Entry& entry : entries) box.extend(entry.centre);
    int axis = 0;
    // Most questions are vertical lines, which a split in height doesn't help.
    box.sizes().cwiseProduct(Vec3(1, 0.25f, 1)).maxCoeff(&axis);
    const std::size_t half = entries.size() / 2;
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Entry& entry) { return entry.centre[axis]; });
    add_node(entries.first(half), unsorted);
    nodes[index].first = static_cast<int>(nodes.size());
    add_node(entries.subspan(half), unsorted);
    nodes[index].box = nodes[index + 1].box.merged(nodes[nodes[index].first].box);
  }

  /// Calls `visit` with the faces of each leaf that touches `reach`, until it returns true.
  template <class Visit>
  bool any_near(const Box& reach, Visit visit) const {
    std::array<int, 64> waiting;
    waiting[0] = 0;
    for (int count = 1; count > 0;) {
      const int index = waiting[--count];
      const Node& node = nodes[index];
      if (!node.box.intersects(reach)) continue;
      if (node.count == 0) {
        waiting[count++] = node.first;
        waiting[count++] = index + 1;
      } else if (std::ranges::any_of(std::span(faces).subspan(node.first, node.count), visit)) {
        return true;
      }
    }
    return false;
  }

  template <class Visit>
  void each_surface(const Vec2& place, float highest, Visit visit) const {
    const Box line(from_ground(place, -INFINITY), from_ground(place, highest));
    const Box widened(line.min().array() - kSeam, line.max().array() + kSeam);
    any_near(line, [&](const Corners& face) {
      // The box keeps a sliver's widened edges from reaching far beyond its tip.
      if (!box_of(face).intersects(widened)) return false;
      if (const auto surface = surface_of(face, place); surface && surface->height <= highest) visit(*surface);
      return false;
    });
  }

  std::vector<Node> nodes;
  std::vector<Corners> faces;
};

Ground::Ground(const Character& scene) {
  std::vector<Corners> faces;
  bool has_floor = false;
  for (const Mesh& mesh : posed_meshes(scene, nullptr, 0))
    for (const Triangle& triangle : triangulate(mesh)) {
      Corners face;
      for (int corner = 0; corner < 3; ++corner) face[corner] = mesh.positions[mesh.corners[triangle.corners[corner]]];
      const Eigen::Vector3d normal = from_first(face, face[1]).cross(from_first(face, face[2]));
      if (!normal.allFinite() || normal.isZero(0)) continue;
      has_floor = has_floor || !is_wall(normal);
      faces.push_back(face);
    }
  if (faces.empty()) throw Error("the ground has no faces", "give a file with a mesh of polygons");
  if (!has_floor) throw Error("every face of the ground is upright", "export it with Y up");
  tree_ = std::make_shared<const Tree>(faces);
}

std::vector<Ground::Surface> Ground::surfaces(const Vec2& place) const {
  std::vector<Surface> found;
  tree_->each_surface(place, INFINITY, [&](const Surface& surface) { found.push_back(surface); });
  std::ranges::stable_sort(found, std::greater(), &Surface::height);
  const auto same = [](const Surface& a, const Surface& b) { return std::abs(a.height - b.height) < kSameSurface; };
  found.erase(std::ranges::unique(found, same).begin(), found.end());
  std::ranges::reverse(found);
  return found;
}

std::vector<float> Ground::floors(const Vec2& place, float headroom) const {
  const std::vector<Surface> all = surfaces(place);
  std::vector<float> heights;
  for (std::size_t index = 0; index < all.size(); ++index)
    if (index + 1 == all.size() || all[index + 1].height - all[index].height >= headroom)
      heights.push_back(all[index].height);
  return heights;
}

std::optional<float> Ground::height_near(const Vec2& place, float height) const {
  const std::vector<float> heights = floors(place);
  if (heights.empty()) return std::nullopt;
  return std::ranges::min(heights, {}, [height](float floor) { return std::abs(floor - height); });
}

std::optional<Ground::Surface> Ground::below(const Vec3& point) const {
  std::optional<Surface> highest;
  tree_->each_surface(on_ground(point), point.y(), [&](const Surface& surface) {
    if (!highest || surface.height > highest->height) highest = surface;
  });
  return highest;
}

bool Ground::blocks(const Vec3& from, const Vec3& to) const {
  return tree_->any_near(Box(from).extend(to), [&](const Corners& face) { return crosses(face, from, to); });
}

const Eigen::AlignedBox3f& Ground::bounds() const { return tree_->nodes[0].box; }

FloorBelow floor_below(const Ground& ground, const Transform& placement) {
  return [=](const Vec3& point) -> std::optional<float> {
    const auto surface = ground.below(placement * point);
    if (!surface) return std::nullopt;
    return (surface->height - placement.translation.y()) / placement.scale.y();
  };
}

Ground load_ground(const std::filesystem::path& file, const LoadOptions& options, const Monitor& monitor) {
  const Character scene = load(file, options, monitor);
  try {
    return Ground(scene);
  } catch (const Error& error) {
    throw error.within({file});
  }
}

}  // namespace gambol
