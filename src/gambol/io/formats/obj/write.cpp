#include <fmt/core.h>

#include <iterator>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/rest_meshes.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/srgb.h"
#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/obj/obj.h"

namespace gambol::detail::obj {
namespace {

/// OBJ has one colour for a vertex: that of its last corner.
std::vector<Vec4> vertex_colours(const Mesh& mesh) {
  if (mesh.colours.indices.empty()) return mesh.colours.values;
  std::vector<Vec4> colours(mesh.positions.size(), Vec4::Ones());
  for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner)
    colours[mesh.corners[corner]] = mesh.colours.at(corner, 0);
  return colours;
}

class Writer {
 public:
  explicit Writer(const WriteJob& job) : job_(job), file_(job.file) {}

  void write(const std::vector<Mesh>& meshes) {
    print("# Written by Gambol{}\n", job_.character.source.converted ? ", in metres with Y up" : "");
    UniqueNames used_names;
    for (const Material& material : job_.character.materials)
      material_names_.push_back(used_names.claim(one_line(material.name, "material")));
    if (!material_names_.empty()) {
      const std::string library = plain_file_name(job_.file.stem().string()) + ".mtl";
      write_materials(job_.file.parent_path() / library, job_.character, material_names_);
      print("mtllib {}\n", library);
    }
    UniqueNames object_names;
    for (const Mesh& mesh : meshes) {
      print("o {}\n", object_names.claim(one_line(mesh.name, "mesh")));
      write_mesh(mesh);
    }
    file_.write(text_.append(job_.ending));
    file_.commit();
  }

 private:
  template <class... Values>
  void print(fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Values>(values)...);
    if (text_.size() < (1 << 20)) return;
    file_.write(text_);
    text_.clear();
  }

  void write_mesh(const Mesh& mesh) {
    const std::vector<Vec4> colours = vertex_colours(mesh);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      print("v {} {} {}", mesh.positions[vertex].x(), mesh.positions[vertex].y(), mesh.positions[vertex].z());
      for (int channel = 0; channel < 3 && !colours.empty(); ++channel)
        print(" {:.5g}", to_srgb(colours[vertex][channel]));
      print("\n");
    }
    const Attribute<Vec2> no_uvs;
    const Attribute<Vec2>& uvs = mesh.uv_sets.empty() ? no_uvs : mesh.uv_sets.front();
    for (const Vec2& uv : uvs.values) print("vt {:.7g} {:.7g}\n", uv.x(), 1 - uv.y());
    for (const Vec3& normal : mesh.normals.values)
      print("vn {:.6g} {:.6g} {:.6g}\n", normal.x(), normal.y(), normal.z());
    for (const Face& face : mesh.faces) write_face(mesh, uvs, face);
    first_vertex_ += mesh.positions.size();
    first_uv_ += uvs.values.size();
    first_normal_ += mesh.normals.values.size();
  }

  void write_face(const Mesh& mesh, const Attribute<Vec2>& uvs, const Face& face) {
    if (face.size == 0) return;
    if (std::exchange(material_, face.material) != face.material)
      print("usemtl {}\n", face.material < 0 ? "(null)" : material_names_[face.material]);
    print("{}", face.size == 1 ? 'p' : face.size == 2 ? 'l' : 'f');
    for (std::uint32_t corner = face.first; corner < face.first + face.size; ++corner) {
      const std::uint32_t vertex = mesh.corners[corner];
      const auto pick = [&](const auto& attribute) {
        return attribute.indices.empty() ? vertex : attribute.indices[corner];
      };
      print(" {}", first_vertex_ + vertex);
      if (face.size < 3) continue;
      if (!uvs.empty()) print("/{}", first_uv_ + pick(uvs));
      if (!mesh.normals.empty()) print("{}/{}", uvs.empty() ? "/" : "", first_normal_ + pick(mesh.normals));
    }
    print("\n");
  }

  const WriteJob& job_;
  AtomicFile file_;
  std::string text_;
  std::vector<std::string> material_names_;
  int material_ = -1;
  std::size_t first_vertex_ = 1;
  std::size_t first_uv_ = 1;
  std::size_t first_normal_ = 1;
};

}  // namespace

std::string one_line(std::string_view name, std::string_view otherwise) {
  std::string line(name);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  line = trimmed(line);
  if (line.ends_with('\\')) line.back() = '_';
  return line.empty() ? std::string(otherwise) : line;
}

void write(const WriteJob& job) {
  const std::vector<Mesh> meshes = rest_meshes(job, "OBJ");
  Writer(job).write(meshes);
}

}  // namespace gambol::detail::obj
