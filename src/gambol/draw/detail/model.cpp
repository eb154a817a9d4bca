#include "gambol/draw/detail/model.h"

#include <bit>
#include <tuple>

namespace gambol::detail {
namespace {

Vec3 area_normal(const Model::Facet& facet, std::span<const Vec3> positions) {
  const Vec3& first = positions[facet.vertices[0]];
  return (positions[facet.vertices[1]] - first).cross(positions[facet.vertices[2]] - first);
}

}  // namespace

Model::Model(const Mesh& source) : mesh(&source) {
  struct Corner {
    std::array<std::uint32_t, 3> place;  // The position's bits, which sort whatever they hold.
    std::uint32_t index;
  };
  std::vector<Corner> corners;
  for (const Triangle& triangle : triangulate(source)) {
    Facet facet{.corners = triangle.corners, .paint = source.faces[triangle.face].material};
    for (int corner = 0; corner < 3; ++corner) {
      facet.vertices[corner] = source.corners[triangle.corners[corner]];
      const auto bits = [&](int axis) {
        return std::bit_cast<std::uint32_t>(source.positions[facet.vertices[corner]][axis] + 0.0f);  // -0 is 0.
      };
      corners.push_back({{bits(0), bits(1), bits(2)}, static_cast<std::uint32_t>(corners.size())});
    }
    facets.push_back(facet);
  }
  std::ranges::sort(corners, {}, [](const Corner& corner) { return std::tie(corner.place, corner.index); });

  // The file's normals say which edges are hard. Without them, those that bend sharply are.
  const float alike = std::cos(radians(source.normals.empty() ? 35 : 5));
  constexpr std::size_t kMostCompared = 32;
  std::vector<Vec3> here;
  for (std::size_t at = 0; at < corners.size(); ++at) {
    if (at > 0 && (corners[at].place != corners[at - 1].place || here.size() == kMostCompared)) here.clear();
    Facet& facet = facets[corners[at].index / 3];
    const std::uint32_t corner = corners[at].index % 3;
    const Vec3 normal = (source.normals.empty() ? area_normal(facet, source.positions)
                                                : source.normals.at(facet.corners[corner], facet.vertices[corner]))
                            .stableNormalized();
    const std::size_t group =
        std::ranges::find_if(here, [&](const Vec3& other) { return other.dot(normal) > alike; }) - here.begin();
    if (group == here.size()) {
      here.push_back(normal);
      ++normal_count;
    }
    facet.normals[corner] = static_cast<std::uint32_t>(normal_count - here.size() + group);
  }
}

Surface::Surface(const Model& shape, std::vector<Vec3> vertices)
    : model(&shape), positions(std::move(vertices)), normals(shape.normal_count, Vec3::Zero()) {
  for (const Model::Facet& facet : shape.facets) {
    const Vec3 normal = area_normal(facet, positions);
    for (const std::uint32_t index : facet.normals) normals[index] += normal;
  }
  for (Vec3& normal : normals) normal.normalize();
  for (const Vec3& position : positions)
    if (position.allFinite()) bounds.extend(position);
}

}  // namespace gambol::detail
