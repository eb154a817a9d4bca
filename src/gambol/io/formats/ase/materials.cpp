#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/srgb.h"
#include "gambol/io/formats/ase/scene.h"

namespace gambol::detail::ase {
namespace {

Vec4 linear_colour(const Vec3& colour) {
  const Vec3 linear = colour.cwiseMax(0).cwiseMin(1).unaryExpr([](float value) { return from_srgb(value); });
  return {linear.x(), linear.y(), linear.z(), 1};
}

}  // namespace

Materials::Materials(const Entry& file, const ReadJob& job, Character& character) : job_(job), character_(character) {
  for (const Entry& material : file.inside("MATERIAL_LIST")) {
    if (!material.is("MATERIAL")) continue;
    std::vector<int>& indices = submaterials_.emplace_back();
    for (const Entry* submaterial : material.all("SUBMATERIAL")) indices.push_back(add(*submaterial));
    if (indices.empty()) indices.push_back(add(material));
  }
}

int Materials::add(const Entry& entry) {
  const auto fraction = [&](std::string_view key) {
    return static_cast<float>(std::clamp(entry.number(key, 0), 0.0, 1.0));
  };
  Material material{.name = entry.text("MATERIAL_NAME"),
                    .base_colour = linear_colour(entry.vector("MATERIAL_DIFFUSE", Vec3::Constant(0.6f))),
                    .roughness = 1 - fraction("MATERIAL_SHINE"),
                    .double_sided = entry.find("MATERIAL_TWOSIDED") != nullptr,
                    .base_colour_texture = {add_map(entry, "MAP_DIFFUSE")},
                    .emissive_texture = {add_map(entry, "MAP_SELFILLUM")}};
  material.emissive = material.base_colour.head<3>() * fraction("MATERIAL_SELFILLUM");
  if (material.emissive_texture.image >= 0) material.emissive.setOnes();
  if (material.base_colour_texture.image >= 0) material.base_colour.setOnes();  // A map replaces the colour.
  material.base_colour.w() = 1 - fraction("MATERIAL_TRANSPARENCY");
  if (material.base_colour.w() < 1) material.alpha_mode = AlphaMode::Blend;
  character_.materials.push_back(std::move(material));
  return static_cast<int>(character_.materials.size()) - 1;
}

int Materials::add_map(const Entry& material, std::string_view key) {
  const Entry* map = material.find(key);
  if (map == nullptr || map->text("BITMAP").empty()) return -1;
  if (map->number("UVW_U_TILING", 1) != 1 || map->number("UVW_V_TILING", 1) != 1 || map->number("UVW_ANGLE", 0) != 0 ||
      map->number("UVW_U_OFFSET", 0) != 0 || map->number("UVW_V_OFFSET", 0) != 0)
    job_.monitor.warn(map->values.where(), "this map's tiling, offset and angle are left out");
  return add_image(character_.images, job_, map->text("BITMAP"));
}

void Materials::assign(const Entry& object, Mesh& mesh) {
  std::vector<int> choices = {-1};
  const int reference = object.integer("MATERIAL_REF", -1);
  if (reference >= 0 && reference < std::ssize(submaterials_)) {
    choices = submaterials_[reference];
  } else if (object.find("WIREFRAME_COLOR") != nullptr) {  // What 3ds Max shows an object with no material in.
    const Vec4 colour = linear_colour(object.vector("WIREFRAME_COLOR", Vec3::Ones()));
    choices = {static_cast<int>(character_.materials.size())};
    character_.materials.push_back({.name = mesh.name, .base_colour = colour});
  }
  for (Face& face : mesh.faces) face.material = choices[face.material % choices.size()];
}

}  // namespace gambol::detail::ase
