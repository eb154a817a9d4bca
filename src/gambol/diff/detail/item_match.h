#pragma once

#include "gambol/diff/pairing.h"
#include "gambol/io/detail/outline.h"

namespace gambol::detail {

/// Which item of one outline is which of another. Joints and clips follow the given pairings of their characters;
/// the rest are known by name, by content, and by what links to them or what they link to.
[[nodiscard]] Pairing match_items(const Outline& before, const Outline& after, const Pairing& joints,
                                  const Pairing& clips);

/// Brings a pairing of joints into line with that of their items, which knows unnamed joints better.
void follow_items(Pairing& joints, const Outline& before, const Outline& after, const Pairing& items);

/// The pairs that two sides have through their base, and those that both added under one name or with one content.
[[nodiscard]] Pairing match_sides(const Outline& ours, const Outline& theirs, const Pairing& base_to_ours,
                                  const Pairing& base_to_theirs);

}  // namespace gambol::detail
