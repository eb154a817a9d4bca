#pragma once

#include "gambol/correct/detail/drivers.h"

namespace gambol::detail {

/// Puts `correction` last in `set`, and returns the contradictions that it is part of. If it throws, nothing changes.
std::vector<Contradiction> append_correction(CorrectionSet& set, Correction correction);

/// `Correction::made_on` for a sculpt of the shape that `drivers` weighed last.
[[nodiscard]] std::map<std::string, std::vector<float>> acting_weights(const CorrectionSet& set,
                                                                       const Drivers& drivers);

/// Some time at which a correction with this span acts in full. For no span, one at which no limited correction does.
[[nodiscard]] double time_within(const TimeSpan& span);

}  // namespace gambol::detail
