#include "gambol/core/error.h"

#include <utility>

namespace gambol {
namespace {

std::string joined(const std::string& left, const char* between, const std::string& right) {
  return left.empty() || right.empty() ? left + right : left + between + right;
}

}  // namespace

std::string FilePosition::text() const {
  std::string head = file.string();
  if (line > 0) head += (head.empty() ? "line " : ":") + std::to_string(line);
  return joined(head, ": ", place);
}

Error::Error(std::string cause, std::string remedy) : Error({}, std::move(cause), std::move(remedy)) {}

Error::Error(FilePosition where, std::string cause, std::string remedy)
    : std::runtime_error(joined(where.text(), ": ", joined(cause, "; ", remedy))),
      where_(std::move(where)),
      cause_(std::move(cause)),
      remedy_(std::move(remedy)) {}

Error Error::within(const FilePosition& outer) const {
  if (!where_.file.empty()) return *this;
  return {{outer.file, where_.line > 0 ? where_.line : outer.line, joined(outer.place, ", ", where_.place)},
          cause_,
          remedy_};
}

}  // namespace gambol
