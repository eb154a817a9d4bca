#include <fmt/core.h>

#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/usd/usd.h"

namespace gambol::detail::usd {
namespace {

/// One material as a UsdPreviewSurface and the textures that feed it.
class MaterialWriter {
 public:
  MaterialWriter(Stage& stage, const Material& material, std::string path)
      : stage_(stage), layer_(stage.layer), material_(material), path_(std::move(path)) {}

  void write() {
    const Material& m = material_;
    layer_.line(fmt::format("token outputs:surface.connect = <{}/Surface.outputs:surface>", path_));
    const bool coloured = write_texture("Colour", m.base_colour_texture, m.base_colour, "sRGB");
    const bool glows = write_texture("Glow", m.emissive_texture, m.emissive.homogeneous(), "sRGB");
    const bool finished = write_texture("Finish", m.metallic_roughness_texture, {1, m.roughness, m.metallic, 1}, "raw");
    const bool bumpy = write_texture("Normal", m.normal_texture, {2, 2, 2, 1}, "raw", "(-1, -1, -1, 0)");
    const bool occluded = write_texture("Occlusion", m.occlusion_texture, Vec4::Ones(), "raw");

    layer_.open("Shader", "Surface");
    layer_.line("uniform token info:id = \"UsdPreviewSurface\"");
    input("color3f", "diffuseColor", literal(Vec3(m.base_colour.head<3>())), coloured, "Colour.outputs:rgb");
    input("color3f", "emissiveColor", literal(m.emissive), glows, "Glow.outputs:rgb");
    input("float", "roughness", literal(m.roughness), finished, "Finish.outputs:g");
    input("float", "metallic", literal(m.metallic), finished, "Finish.outputs:b");
    input("normal3f", "normal", "(0, 0, 1)", bumpy, "Normal.outputs:rgb");
    input("float", "occlusion", "1", occluded, "Occlusion.outputs:r");
    if (m.alpha_mode != AlphaMode::Opaque)
      input("float", "opacity", literal(m.base_colour.w()), coloured, "Colour.outputs:a");
    if (m.alpha_mode == AlphaMode::Mask) layer_.line("float inputs:opacityThreshold = " + literal(m.alpha_cutoff));
    layer_.line("token outputs:surface");
    layer_.close();
  }

 private:
  void input(std::string_view type, std::string_view name, std::string_view value, bool connected,
             std::string_view output) {
    layer_.line(fmt::format("{} inputs:{} = {}", type, name, value));
    if (connected) layer_.line(fmt::format("{} inputs:{}.connect = <{}/{}>", type, name, path_, output));
  }

  bool write_texture(const std::string& name, const TextureUse& use, const Vec4& scale, std::string_view colour_space,
                     std::string_view bias = "(0, 0, 0, 0)") {
    if (use.image < 0) return false;
    const Image& image = stage_.job.character.images[use.image];
    std::string file = write_image(image, stage_.job.file);
    if (file.empty()) return false;
    // A missing picture is named without its folders, in letters that cannot end the reference.
    if (image.bytes.empty()) file = plain_file_name(file.substr(file.find_last_of("/\\") + 1));
    layer_.open("Shader", name + "Coordinates");
    layer_.line("uniform token info:id = \"UsdPrimvarReader_float2\"");
    layer_.line("string inputs:varname = " + literal(uv_set_name(use.uv_set)));
    layer_.line("float2 outputs:result");
    layer_.close();
    layer_.open("Shader", name);
    layer_.line("uniform token info:id = \"UsdUVTexture\"");
    layer_.line(fmt::format("asset inputs:file = @./{}@", file));
    layer_.line(fmt::format("float2 inputs:st.connect = <{}/{}Coordinates.outputs:result>", path_, name));
    layer_.line(fmt::format("float4 inputs:scale = ({}, {}, {}, {})", scale.x(), scale.y(), scale.z(), scale.w()));
    layer_.line(fmt::format("float4 inputs:bias = {}", bias));
    layer_.line(fmt::format("token inputs:sourceColorSpace = \"{}\"", colour_space));
    for (const char* fixed :
         {"token inputs:wrapS = \"repeat\"", "token inputs:wrapT = \"repeat\"", "float3 outputs:rgb", "float outputs:r",
          "float outputs:g", "float outputs:b", "float outputs:a"})
      layer_.line(fixed);
    layer_.close();
    return true;
  }

  Stage& stage_;
  Layer& layer_;
  const Material& material_;
  std::string path_;
};

}  // namespace

void write_materials(Stage& stage, const std::string& parent) {
  if (stage.job.character.materials.empty()) return;
  stage.layer.open("Scope", kMaterialScope);
  UniqueNames names;
  for (const Material& material : stage.job.character.materials) {
    const std::string name = names.claim(identifier(material.name, "material"));
    stage.material_paths.push_back(fmt::format("{}/{}/{}", parent, kMaterialScope, name));
    stage.layer.open("Material", name, {"displayName = " + literal(material.name)});
    MaterialWriter(stage, material, stage.material_paths.back()).write();
    stage.layer.close();
  }
  stage.layer.close();
}

}  // namespace gambol::detail::usd
