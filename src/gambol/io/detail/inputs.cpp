#include "gambol/io/detail/inputs.h"

#include "gambol/io/animator_file.h"

namespace gambol::detail {

void require_other_file(const std::filesystem::path& output, const std::filesystem::path& input,
                        std::string_view role) {
  // A sequence's pattern is no file, so it can only be compared by name.
  if (std::error_code missing; output == input || std::filesystem::equivalent(output, input, missing))
    throw Error({output}, "this is " + std::string(role), "save the result under another name");
}

void require_no_part_of(const AnimatorFile& file, const std::filesystem::path& output) {
  require_other_file(output, file.character_source.file, "the animator's character");
  for (const auto& [name, source] : file.sources)
    require_other_file(output, source.model.file, "a clip that the animator plays");
}

}  // namespace gambol::detail
