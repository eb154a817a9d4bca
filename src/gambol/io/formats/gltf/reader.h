#pragma once

// The steps from a file's bytes to the parts of a character.

#include "gambol/io/formats/gltf/accessor.h"

namespace gambol::detail::gltf {

/// Parses the job's bytes, reads the buffers that they name and unpacks what is compressed.
void parse(ReadJob& job, GltfDocument& document);
/// The bytes that a URI holds or names, or nothing where its file is missing or outside the model's folder.
[[nodiscard]] std::optional<std::string> fetch(const std::string& uri, const ReadJob& job);

/// The plain bytes of a buffer view with EXT_meshopt_compression, from its packed ones.
[[nodiscard]] std::string unpack_meshopt(const Json& extension, std::string_view packed);
/// Gives the accessors of each primitive with KHR_draco_mesh_compression plain buffer views.
void unpack_draco(GltfDocument& document);

/// Which vertices and faces of a Mesh came from one primitive. Primitives with the same attributes share vertices.
struct PrimitiveSpan {
  const Json* primitive = nullptr;
  std::size_t first_vertex = 0;
  std::size_t vertices = 0;
  std::size_t first_face = 0;
  std::size_t faces = 0;
};

struct MeshReading {
  Mesh mesh;
  std::vector<PrimitiveSpan> spans;
};

[[nodiscard]] MeshReading read_mesh(Accessors& accessors, const Json& mesh);
[[nodiscard]] Material read_material(const Json& root, const Json& material);
/// The entries of a material that name the textures which a Material holds, the colour's first.
[[nodiscard]] std::vector<const Json*> texture_infos(const Json& material);
[[nodiscard]] Image read_image(const GltfDocument& document, const Json& image, const ReadJob& job);
/// `character` has its skeleton, meshes and parts already.
[[nodiscard]] Clip read_clip(Accessors& accessors, int index, const Character& character,
                             std::span<const int> joint_of_node, const ReadJob& job);
/// The frame rate on which a clip's keys lie. glTF states none.
[[nodiscard]] double infer_frame_rate(const Clip& clip);

}  // namespace gambol::detail::gltf
