#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gambol/puppet/puppet.h"

namespace gambol::puppet {

/// The text of a `.puppet` file, which holds its pictures too. A procedural path is sampled 60 times a second,
/// and no path repeats beyond its keys once it is read back.
[[nodiscard]] std::string puppet_json(const Puppet& puppet);
/// The same, for a caller that saves often and keeps `encode_png` of the figure, which is most of the work.
[[nodiscard]] std::string puppet_json(const Puppet& puppet, std::string_view figure_png);
/// `file` is only named in errors.
[[nodiscard]] Puppet parse_puppet(std::string bytes, const std::filesystem::path& file = {});

/// The file is replaced whole or not at all.
void save_puppet(const Puppet& puppet, const std::filesystem::path& file);
[[nodiscard]] Puppet load_puppet(const std::filesystem::path& file);

}  // namespace gambol::puppet
