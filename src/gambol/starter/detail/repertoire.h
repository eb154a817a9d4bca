#pragma once

#include <string>
#include <vector>

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

struct Piece {
  std::string name;
  Score score;
  bool backwards = false;  ///< It is played from its end.
};

/// The finished score of every clip in the starter library.
[[nodiscard]] std::vector<Piece> repertoire();

}  // namespace gambol::detail
