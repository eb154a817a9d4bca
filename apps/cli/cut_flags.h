#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "gambol/puppet/cut_out.h"

namespace gambol::cli {

/// The help that `puppet cut` and `puppet new` take in finding a figure.
struct CutFlags {
  std::optional<std::string> box;
  std::vector<std::string> inside;
  std::vector<std::string> outside;
  std::optional<double> brush;

  /// Adds --box, --inside, --outside and --brush.
  void add_to(Command& command);
  [[nodiscard]] bool given() const { return box || !inside.empty() || !outside.empty(); }
  [[nodiscard]] puppet::CutHints hints(const Picture& photo) const;
};

}  // namespace gambol::cli
