#pragma once

#include <string>
#include <vector>

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

struct Piece {
  std::string name;
  Score score;
};

/// The finished score of every clip in the starter library.
[[nodiscard]] std::vector<Piece> repertoire();

}  // namespace gambol::detail
