#pragma once

#include <filesystem>
#include <string>

#include "gambol/puppet/puppet.h"

namespace gambol::puppet {

/// The text of a `.puppet` file, which holds its pictures too. A procedural path is sampled 60 times a second,
/// and no path repeats beyond its keys once it is read back.
[[nodiscard]] std::string puppet_json(const Puppet& puppet);
/// `file` is only named in errors.
[[nodiscard]] Puppet parse_puppet(std::string bytes, const std::filesystem::path& file = {});

/// The file is replaced whole or not at all.
void save_puppet(const Puppet& puppet, const std::filesystem::path& file);
[[nodiscard]] Puppet load_puppet(const std::filesystem::path& file);

}  // namespace gambol::puppet
