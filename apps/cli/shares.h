#pragma once

#include <string>
#include <utility>

#include "gambol/core/text.h"

namespace gambol::cli {

/// "LeftArm=0.3" or "LeftArm=30%" as a name and a share. A word with no number after an equals sign is all name.
inline std::pair<std::string, double> split_share(const std::string& word, double otherwise) {
  const std::size_t equals = word.rfind('=');
  if (equals == std::string::npos) return {word, otherwise};
  const bool percent = word.ends_with('%');
  const auto share = parse_number(word.substr(equals + 1, word.size() - equals - (percent ? 2 : 1)));
  if (!share) return {word, otherwise};
  return {word.substr(0, equals), percent ? *share / 100 : *share};
}

}  // namespace gambol::cli
