#pragma once

#include <optional>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/draw/detail/model.h"
#include "gambol/rig/character.h"

namespace gambol::detail {

/// A character's meshes and materials, ready to be drawn. The character must outlive it.
class Wardrobe {
 public:
  Wardrobe(const Character& character, const Monitor& monitor);
  Wardrobe(const Wardrobe&) = delete;
  Wardrobe& operator=(const Wardrobe&) = delete;

  std::vector<Model> models;  ///< By mesh.

 private:
  std::vector<std::optional<Texture>> textures_;
  std::vector<Paint> paints_;
};

}  // namespace gambol::detail
