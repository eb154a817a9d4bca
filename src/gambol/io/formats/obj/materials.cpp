#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/obj/obj.h"

namespace gambol::detail::obj {
namespace {

/// Ns runs from 0 to this. It maps to roughness as in Blender, so that materials survive a trip through it.
constexpr float kShiniest = 1000;

struct MapStatement {
  std::string_view keyword;
  TextureUse Material::* use;
};

constexpr std::array<MapStatement, 3> kMaps = {{{"map_Kd", &Material::base_colour_texture},
                                                {"map_Ke", &Material::emissive_texture},
                                                {"norm", &Material::normal_texture}}};

Vec3 read_colour(LineReader& text) {
  const float red = text.real("a colour");
  if (text.at_line_end()) return Vec3::Constant(red);
  return {red, text.real("a colour's green"), text.real("a colour's blue")};
}

/// The file name after a map's options, such as "-s 1 1 1 -clamp on".
std::string_view read_picture_name(LineReader& text) {
  while (text.peek().starts_with('-')) {
    text.word();
    text.word();
    for (int more = 0; more < 2 && parse_number(text.peek()); ++more) text.word();
  }
  std::string_view name = text.rest();
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  return name;
}

class LibraryReader {
 public:
  LibraryReader(const std::filesystem::path& library, const ReadJob& job, Character& character)
      : text_(read_file(library), library, {.comment = '#'}), job_(job), character_(character) {
    std::error_code ignored;
    folder_ =
        std::filesystem::relative(library, std::filesystem::absolute(job.file).parent_path(), ignored).parent_path();
  }

  void read() {
    while (text_.next_line()) {
      const std::string keyword = lower_case(text_.word());
      try {
        if (keyword == "newmtl") begin(text_.rest());
        if (material_ != nullptr) read_statement(keyword, *material_);
      } catch (const Error& error) {  // A colour is not worth refusing a mesh for.
        job_.monitor.warn(error.where(), error.cause() + "; the line is left out");
      }
    }
  }

 private:
  void begin(std::string_view name) {
    const auto found = std::ranges::find(character_.materials, name, &Material::name);
    material_ = found == character_.materials.end() ? nullptr : &*found;
    has_colour_ = has_glow_ = has_roughness_ = has_opacity_ = false;
  }

  float fraction(std::string_view what) { return std::clamp(text_.real(what), 0.0f, 1.0f); }

  static void set_opacity(Material& material, float opacity) {
    material.base_colour.w() = opacity;
    material.alpha_mode = opacity < 1 ? AlphaMode::Blend : AlphaMode::Opaque;
  }

  void read_statement(const std::string& keyword, Material& material) {
    if (keyword == "kd") {
      material.base_colour.head<3>() = read_colour(text_).cwiseMax(0).cwiseMin(1);
      has_colour_ = true;
    } else if (keyword == "ke") {
      material.emissive = read_colour(text_).cwiseMax(0);
      has_glow_ = true;
    } else if (keyword == "d") {
      if (text_.peek() == "-halo") text_.word();
      set_opacity(material, fraction("the opacity"));
      has_opacity_ = true;
    } else if (keyword == "tr" && !has_opacity_) {
      // Exporters disagree on which way Tr runs, and none means a wholly invisible surface.
      const float transparency = fraction("the transparency");
      set_opacity(material, transparency < 1 ? 1 - transparency : 1);
    } else if (keyword == "ns" && !has_roughness_) {
      material.roughness = 1 - std::sqrt(std::clamp(text_.real("the shininess") / kShiniest, 0.0f, 1.0f));
    } else if (keyword == "pr") {
      material.roughness = fraction("the roughness");
      has_roughness_ = true;
    } else if (keyword == "pm") {
      material.metallic = fraction("the metalness");
    } else {
      read_map(keyword == "map_bump" || keyword == "bump" ? "norm" : keyword, material);
    }
    // Maya writes black for a colour that a picture replaces.
    if (material.base_colour_texture.image >= 0 && (!has_colour_ || material.base_colour.head<3>().isZero()))
      material.base_colour.head<3>().setOnes();
    if (material.emissive_texture.image >= 0 && !has_glow_) material.emissive.setOnes();
  }

  void read_map(std::string_view keyword, Material& material) {
    for (const MapStatement& map : kMaps)
      if (equal_ignoring_case(keyword, map.keyword))
        if (const std::string_view name = read_picture_name(text_); !name.empty())
          (material.*map.use).image = add_image(character_.images, job_, (folder_ / name).string());
  }

  LineReader text_;
  const ReadJob& job_;
  Character& character_;
  std::filesystem::path folder_;  ///< The library's, from the model's.
  Material* material_ = nullptr;
  bool has_colour_ = false;
  bool has_glow_ = false;
  bool has_roughness_ = false;
  bool has_opacity_ = false;
};

}  // namespace

void read_materials(const std::filesystem::path& library, const ReadJob& job, Character& character) {
  LibraryReader(library, job, character).read();
}

void write_materials(const std::filesystem::path& library, const Character& character,
                     const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Material& material = character.materials[index];
    const Vec4& colour = material.base_colour;
    text += fmt::format("newmtl {}\nKd {} {} {}\nKe {} {} {}\nNs {:g}\nPr {}\nPm {}\nd {}\nillum 2\n", names[index],
                        colour.x(), colour.y(), colour.z(), material.emissive.x(), material.emissive.y(),
                        material.emissive.z(), kShiniest * square(1 - material.roughness), material.roughness,
                        material.metallic, material.alpha_mode == AlphaMode::Opaque ? 1 : colour.w());
    for (const MapStatement& map : kMaps) {
      const int image = (material.*map.use).image;
      const std::string name = image < 0 ? "" : one_line(write_image(character.images[image], library), "");
      if (!name.empty()) text += fmt::format("{} {}\n", map.keyword, name);
    }
    text += '\n';
  }
  write_file(library, text);
}

}  // namespace gambol::detail::obj
