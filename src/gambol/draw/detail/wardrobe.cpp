#include "gambol/draw/detail/wardrobe.h"

namespace gambol::detail {

Wardrobe::Wardrobe(const Character& character, const Monitor& monitor) {
  textures_.resize(character.images.size());
  std::vector<bool> tried(textures_.size());
  const auto texture = [&](const TextureUse& use) -> const Texture* {
    if (use.image < 0) return nullptr;
    std::optional<Texture>& slot = textures_[use.image];
    if (const Image& image = character.images[use.image]; !tried[use.image] && !image.bytes.empty()) {
      tried[use.image] = true;
      slot = Texture::decode(image.bytes);
      const std::string name = !image.path.empty()   ? image.path
                               : !image.name.empty() ? image.name
                                                     : std::to_string(use.image);
      if (!slot) monitor.warn({}, "texture " + name + " is not a sound PNG or JPEG, and is left out");
    }
    return slot ? &*slot : nullptr;
  };
  for (const Material& material : character.materials) {
    Paint& paint =
        paints_.emplace_back(material, texture(material.base_colour_texture), texture(material.emissive_texture));
    if (material.emissive_texture.image >= 0 && paint.emissive == nullptr) paint.material.emissive.setZero();
  }
  models.reserve(character.meshes.size());
  for (const Mesh& mesh : character.meshes) models.emplace_back(mesh).paints = paints_;
}

}  // namespace gambol::detail
