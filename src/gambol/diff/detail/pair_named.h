#pragma once

#include <algorithm>

#include "gambol/diff/pairing.h"

namespace gambol::detail {

template <class Item>
[[nodiscard]] std::vector<std::string> names_of_items(const std::vector<Item>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

/// Pairs morph targets or materials by name, and what is left, as renamed, where it has the same place.
[[nodiscard]] inline Pairing pair_names_or_places(std::span<const std::string> before,
                                                  std::span<const std::string> after) {
  Pairing pairing = pair_names(before, after);
  for (int place = 0; place < std::min(std::ssize(before), std::ssize(after)); ++place)
    if (pairing.to_after[place] < 0 && pairing.to_before[place] < 0) pairing.join(place, place);
  return pairing;
}

}  // namespace gambol::detail
