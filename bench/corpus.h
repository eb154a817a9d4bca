#pragma once

#include <cstdlib>
#include <filesystem>

namespace gambol::bench {

/// The folder of real files: $GAMBOL_CORPUS, else ../shared/data from the working folder or from the checkout that
/// holds this program. Empty where there is none: cases then use generated clips.
const std::filesystem::path& corpus();

}  // namespace gambol::bench
