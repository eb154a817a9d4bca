#pragma once

#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// A cat in a striped jumper, in felt pen and crayon, on a clear ground. The picture is 3 wide to 4 high.
[[nodiscard]] Picture example_figure(int height = 1600);
/// The same drawing in the same place, as a phone would see it: on paper, on a table, with a shadow across it.
[[nodiscard]] Picture example_photo(int height = 1600);

}  // namespace gambol::puppet
