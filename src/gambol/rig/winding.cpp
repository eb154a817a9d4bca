#include "gambol/rig/winding.h"

namespace gambol {

void reverse_faces(Mesh& mesh) {
  const auto reverse = [&](std::vector<std::uint32_t>& by_corner) {
    for (const Face& face : mesh.faces)
      if (!by_corner.empty() && face.size > 2)
        std::ranges::reverse(std::span(by_corner).subspan(face.first + 1, face.size - 1));
  };
  reverse(mesh.corners);
  reverse(mesh.normals.indices);
  reverse(mesh.colours.indices);
  for (Attribute<Vec2>& uvs : mesh.uv_sets) reverse(uvs.indices);
}

}  // namespace gambol
