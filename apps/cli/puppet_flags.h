#pragma once

#include "cli/cut_flags.h"
#include "cli/input.h"
#include "gambol/puppet/puppet.h"

namespace gambol::cli {

/// How `puppet new` and `puppet render` make a puppet from a picture, or change one that exists.
struct PuppetFlags {
  std::filesystem::path input;
  CutFlags cut;
  std::filesystem::path handles;
  std::string body;
  std::string motion;
  InputFlags clip;
  std::string view = "auto";
  std::string facing = "auto";
  bool travel = false;
  std::optional<double> duration;
  int figure = 0;
  std::string background;

  void add_to(Command& command);
  /// Whether a puppet that has no take is made to walk.
  enum class Walk { Never, IfHuman, Always };
  [[nodiscard]] puppet::Puppet make(Walk walk) const;
};

}  // namespace gambol::cli
