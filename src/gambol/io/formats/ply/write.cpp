#include "gambol/io/formats/ply/write.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/io/detail/byte_order.h"
#include "gambol/io/detail/rest_meshes.h"
#include "gambol/io/detail/srgb.h"

namespace gambol::detail {
namespace {

/// What the file holds beside positions and polygons.
struct Layout {
  bool colours = false;
  bool uvs = false;
  bool corner_uvs = false;  ///< In a list on each face, so that no vertex has to be split.
  bool long_faces = false;  ///< A list's length does not fit a byte.
};

Layout layout_of(const std::vector<Mesh>& meshes) {
  Layout layout;
  for (const Mesh& mesh : meshes) {
    layout.colours |= !mesh.colours.empty();
    layout.uvs |= !mesh.uv_sets.empty();
    layout.corner_uvs |= !mesh.uv_sets.empty() && !mesh.uv_sets[0].indices.empty();
    layout.long_faces |= std::ranges::any_of(mesh.faces, [](const Face& face) { return face.size > 127; });
  }
  return layout;
}

std::string header(const Layout& layout, std::size_t vertices, std::size_t faces) {
  std::string text =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment Written by Gambol\nelement vertex {}\n", vertices);
  text += "property float x\nproperty float y\nproperty float z\n";
  if (layout.uvs && !layout.corner_uvs) text += "property float s\nproperty float t\n";
  if (layout.colours) text += "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
  const char* length = layout.long_faces ? "uint" : "uchar";
  text += fmt::format("element face {}\nproperty list {} int vertex_indices\n", faces, length);
  if (layout.corner_uvs) text += fmt::format("property list {} float texcoord\n", length);
  return text + "end_header\n";
}

void append_uv(std::string& bytes, const Mesh& mesh, std::size_t corner, std::uint32_t vertex) {
  const Vec2 uv = mesh.uv_sets.empty() || mesh.uv_sets[0].empty() ? Vec2(0, 1) : mesh.uv_sets[0].at(corner, vertex);
  append_word(bytes, uv.x());
  append_word(bytes, 1 - uv.y());
}

void append_vertices(std::string& bytes, const Mesh& mesh, const Layout& layout) {
  std::vector<Vec4> colours = mesh.colours.values;
  colours.resize(mesh.positions.size(), Vec4::Ones());
  for (std::size_t corner = 0; corner < mesh.colours.indices.size(); ++corner)
    colours[mesh.corners[corner]] = mesh.colours.at(corner, 0);
  for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    for (const float value : mesh.positions[vertex]) append_word(bytes, value);
    if (layout.uvs && !layout.corner_uvs) append_uv(bytes, mesh, 0, vertex);
    for (int channel = 0; channel < 4 && layout.colours; ++channel) {
      const float value = std::clamp(colours[vertex][channel], 0.0f, 1.0f);
      bytes += static_cast<char>(std::lround(255 * (channel < 3 ? to_srgb(value) : value)));
    }
  }
}

void append_faces(std::string& bytes, const Mesh& mesh, std::uint32_t first_vertex, const Layout& layout) {
  const auto append_length = [&](std::uint32_t length) {
    if (layout.long_faces) return append_word(bytes, length);
    bytes += static_cast<char>(length);
  };
  for (const Face& face : mesh.faces) {
    append_length(face.size);
    for (const std::uint32_t vertex : std::span(mesh.corners).subspan(face.first, face.size))
      append_word(bytes, first_vertex + vertex);
    if (!layout.corner_uvs) continue;
    append_length(2 * face.size);
    for (std::size_t corner = face.first; corner < face.first + face.size; ++corner)
      append_uv(bytes, mesh, corner, mesh.corners[corner]);
  }
}

}  // namespace

void write_ply(const WriteJob& job) {
  const std::vector<Mesh> meshes = rest_meshes(job, "PLY");
  const Layout layout = layout_of(meshes);
  std::string vertices, faces;
  std::size_t vertex_count = 0, face_count = 0;
  for (const Mesh& mesh : meshes) {
    append_vertices(vertices, mesh, layout);
    append_faces(faces, mesh, static_cast<std::uint32_t>(vertex_count), layout);
    vertex_count += mesh.positions.size();
    face_count += mesh.faces.size();
  }
  write_file(job.file, header(layout, vertex_count, face_count) + vertices + faces);
}

}  // namespace gambol::detail
