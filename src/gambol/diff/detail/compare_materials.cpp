#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/pair_named.h"

namespace gambol::detail {
namespace {

constexpr float kColourTolerance = 0.003f;

constexpr std::array<std::pair<TextureUse Material::*, std::string_view>, 5> kTextures = {
    {{&Material::base_colour_texture, "colour texture"},
     {&Material::metallic_roughness_texture, "metal and roughness texture"},
     {&Material::normal_texture, "normal texture"},
     {&Material::occlusion_texture, "occlusion texture"},
     {&Material::emissive_texture, "emissive texture"}}};

bool same_picture(const Image& a, const Image& b) {
  if (!a.bytes.empty() && !b.bytes.empty()) return a.bytes == b.bytes;
  return a.path == b.path;
}

std::vector<std::string> differing_properties(const Character& before, const Material& a, const Character& after,
                                              const Material& b) {
  std::vector<std::string> names;
  const auto check = [&](std::string_view name, bool differs) {
    if (differs) names.emplace_back(name);
  };
  check("colour", (a.base_colour - b.base_colour).cwiseAbs().maxCoeff() > kColourTolerance);
  check("metallic", std::abs(a.metallic - b.metallic) > kColourTolerance);
  check("roughness", std::abs(a.roughness - b.roughness) > kColourTolerance);
  check("emission", (a.emissive - b.emissive).cwiseAbs().maxCoeff() > kColourTolerance);
  check("transparency",
        a.alpha_mode != b.alpha_mode || (a.alpha_mode == AlphaMode::Mask && a.alpha_cutoff != b.alpha_cutoff));
  check("two-sidedness", a.double_sided != b.double_sided);
  for (const auto& [slot, name] : kTextures) {
    const TextureUse &early = a.*slot, &late = b.*slot;
    check(name,
          early.image < 0 || late.image < 0
              ? early.image != late.image
              : early.uv_set != late.uv_set || !same_picture(before.images[early.image], after.images[late.image]));
  }
  return names;
}

}  // namespace

void compare_materials(const Character& before, const Character& after, std::vector<Finding>& findings) {
  const std::vector<std::string> early = names_of_items(before.materials), late = names_of_items(after.materials);
  const Pairing materials = pair_names_or_places(early, late);
  const auto say = [&](const std::string& name, const std::string& text) {
    findings.push_back({Subject::Material, fmt::format("material \"{}\"{}", name, text)});
  };
  for (int index = 0; index < std::ssize(late); ++index) {
    const int partner = materials.to_before[index];
    if (partner < 0) {
      say(late[index], " added");
      continue;
    }
    // Formats that need a name make one up.
    if (early[partner] != late[index] && !early[partner].empty() && !late[index].empty())
      say(early[partner], " renamed \"" + late[index] + "\"");
    const auto properties = differing_properties(before, before.materials[partner], after, after.materials[index]);
    if (!properties.empty()) say(late[index], ": " + listed(properties) + " changed");
  }
  for (std::size_t index = 0; index < early.size(); ++index)
    if (materials.to_after[index] < 0) say(early[index], " removed");
}

}  // namespace gambol::detail
