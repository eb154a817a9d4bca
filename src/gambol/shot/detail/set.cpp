#include "gambol/shot/detail/set.h"

#include "gambol/core/text.h"
#include "gambol/io/still.h"
#include "gambol/shot/detail/plane.h"

namespace gambol::detail {
namespace {

/// An upright prism over an outline.
void add_prism(Mesh& mesh, std::vector<Vec3> outline, float height) {
  float twice_area = 0;
  for (std::size_t corner = 0; corner < outline.size(); ++corner)
    twice_area +=
        cross(on_ground(outline[corner] - outline[0]), on_ground(outline[(corner + 1) % outline.size()] - outline[0]));
  if (twice_area > 0) std::ranges::reverse(outline);
  // Each face has vertices of its own, so that edges stay sharp.
  const auto add_face = [&](std::span<const Vec3> corners) {
    std::vector<std::uint32_t> vertices(corners.size());
    std::iota(vertices.begin(), vertices.end(), static_cast<std::uint32_t>(mesh.positions.size()));
    mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
    mesh.add_face(vertices, 0);
  };
  const Vec3 up(0, height, 0);
  for (std::size_t corner = 0; corner < outline.size(); ++corner) {
    const Vec3 &from = outline[corner], &to = outline[(corner + 1) % outline.size()];
    add_face(std::array<Vec3, 4>{from, to, to + up, from + up});
  }
  for (Vec3& corner : outline) corner += up;
  add_face(outline);
}

void add_shape(Mesh& mesh, const Obstacle& obstacle) {
  if (obstacle.closed) return add_prism(mesh, obstacle.points, obstacle.height);
  constexpr int kSides = 24;
  const float radius = std::max(obstacle.radius, 0.02f);
  for (std::size_t point = 0; point + 1 < std::max<std::size_t>(obstacle.points.size(), 2); ++point) {
    const Vec3 &from = obstacle.points[point], &to = obstacle.points[std::min(point + 1, obstacle.points.size() - 1)];
    const float heading = heading_of(on_ground(to - from));
    std::vector<Vec3> outline(kSides);
    for (int side = 0; side < kSides; ++side)
      outline[side] =
          (2 * side < kSides ? to : from) +
          radius * from_ground(direction_of(heading - kPi / 2 + (static_cast<float>(side) + 0.5f) * 2 * kPi / kSides));
    add_prism(mesh, std::move(outline), obstacle.height);
  }
}

}  // namespace

Character load_parts(const MeshParts& parts, const Monitor& monitor) {
  const Character whole = load(parts.file, {parts.unit, parts.up}, monitor);
  Character still = still_scene(whole, nullptr, 0);
  std::vector<std::string> names;
  const auto is_chosen = [&](const std::string& name) {
    if (!name.empty() && names.size() < 100 && std::ranges::count(names, name) == 0) names.push_back(name);
    return parts.parts.empty() || std::ranges::any_of(parts.parts, [&](const std::string& word) {
             return lower_case(name).find(lower_case(word)) != std::string::npos;
           });
  };
  std::vector<bool> chosen_materials;
  chosen_materials.reserve(still.materials.size());
  for (const Material& material : still.materials) chosen_materials.push_back(is_chosen(material.name));
  for (std::size_t part = 0; part < still.meshes.size(); ++part) {
    Mesh& mesh = still.meshes[part];
    bool chosen = is_chosen(mesh.name);
    for (int joint = whole.parts[part].joint; joint >= 0 && !chosen; joint = whole.skeleton.parent(joint))
      chosen = is_chosen(whole.skeleton[joint].name);
    if (!chosen)
      std::erase_if(mesh.faces,
                    [&](const Face& face) { return face.material < 0 || !chosen_materials[face.material]; });
  }
  std::erase_if(still.parts, [&](const Part& part) { return still.meshes[part.mesh].faces.empty(); });
  if (still.parts.empty())
    throw parts.parts.empty() || whole.parts.empty()
        ? Error({parts.file}, "it has no faces", "name a file with a mesh in it")
        : Error({parts.file}, "no mesh, node or material is called " + listed(parts.parts), "it has " + listed(names));
  return still;
}

std::vector<Corners> triangles_of(const Mesh& mesh) {
  std::vector<Corners> triangles;
  for (const Triangle& triangle : triangulate(mesh))
    std::ranges::transform(triangle.corners, triangles.emplace_back().begin(),
                           [&](std::uint32_t corner) { return mesh.positions[mesh.corners[corner]]; });
  return triangles;
}

std::vector<Corners> triangles_of(const Character& still) {
  std::vector<Corners> triangles;
  for (const Part& part : still.parts)
    std::ranges::copy(triangles_of(still.meshes[part.mesh]), std::back_inserter(triangles));
  return triangles;
}

std::vector<Corners> fill_polygon(std::span<const Vec3> corners) {
  Mesh flat;
  for (const Vec3& corner : corners) flat.positions.push_back(from_ground(on_ground(corner - corners[0])));
  std::vector<std::uint32_t> vertices(corners.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  flat.add_face(vertices);
  std::vector<Corners> triangles;
  for (const Triangle& triangle : triangulate(flat))
    triangles.push_back({corners[triangle.corners[0]], corners[triangle.corners[1]], corners[triangle.corners[2]]});
  return triangles;
}

Character obstacle_shapes(std::span<const Obstacle> obstacles) {
  Mesh mesh{.name = "obstacles"};
  for (const Obstacle& obstacle : obstacles)
    if (!obstacle.mesh && obstacle.height > 0) add_shape(mesh, obstacle);
  if (mesh.faces.empty()) return {};
  return {.skeleton = Skeleton(std::vector<Joint>{{"shapes"}}),
          .meshes = {std::move(mesh)},
          .parts = {Part()},
          .materials = {{.name = "obstacle", .base_colour = {0.42f, 0.40f, 0.37f, 1}}}};
}

}  // namespace gambol::detail
