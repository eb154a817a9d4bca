#include "gambol/io/detail/table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol::detail {
namespace {

/// The first of tab, semicolon and comma that at least half the lines have outside quotes. Commas come last, since
/// they may be decimal.
char find_divider(std::string_view text) {
  constexpr std::string_view kDividers = "\t;,";
  std::size_t lines = 0, seen = 0;
  std::array<std::size_t, 3> counts{};
  bool quoted = false, blank = true, comment = false;
  for (const char letter : text) {
    if (letter == '\n' && !quoted) {
      for (std::size_t kind = 0; kind < counts.size() && !blank; ++kind) counts[kind] += seen >> kind & 1;
      lines += blank ? 0 : 1;
      seen = 0;
      blank = true;
      comment = false;
    }
    comment = comment || (blank && letter == '#');
    if (comment) continue;
    quoted = quoted != (letter == '"');
    if (const std::size_t kind = kDividers.find(letter); kind != std::string_view::npos && !quoted)
      seen |= std::size_t{1} << kind;
    blank = blank && (letter == '\n' || letter == ' ' || letter == '\t');
  }
  for (std::size_t kind = 0; kind < counts.size(); ++kind)
    if (counts[kind] > 0 && 2 * counts[kind] >= lines) return kDividers[kind];
  return ' ';
}

/// With \n after every line, and plain spaces and minus signs for typographic ones.
std::string plain_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 4> kPlain = {
      {{"\r\n", '\n'}, {"\r", '\n'}, {"\xC2\xA0", ' '}, {"\xE2\x88\x92", '-'}}};
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(kPlain, [&](const auto& entry) { return text.starts_with(entry.first); });
    plain += found == kPlain.end() ? text[0] : found->second;
    text.remove_prefix(found == kPlain.end() ? 1 : found->first.size());
  }
  return plain + '\n';
}

}  // namespace

std::vector<TableRow> parse_table(std::string bytes, const std::filesystem::path& file) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw Error({file}, "this is a spreadsheet's own file", "save it as CSV");
  const std::string text = plain_text(decode_text(std::move(bytes)));
  const bool declared = text.starts_with("sep=") && text.size() > 5;
  const char divider = declared ? text[4] : find_divider(text);
  std::vector<TableRow> rows;
  long line = declared ? 2 : 1;
  TableRow row{line};
  std::string cell;
  bool quoted = false;
  for (std::size_t at = declared ? text.find('\n') + 1 : 0; at < text.size(); ++at) {
    if (!quoted && text[at] == '#' && row.cells.empty() && trimmed(cell).empty()) at = text.find('\n', at);
    const char letter = text[at];
    line += letter == '\n' ? 1 : 0;
    if (letter == '"' && quoted && text[at + 1] == '"') {
      cell += text[++at];
    } else if (letter == '"' && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != divider && letter != '\n')) {
      cell += letter;
    } else {
      if (divider != ' ' || !cell.empty()) row.cells.emplace_back(trimmed(cell));
      cell.clear();
      if (letter != '\n') continue;
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) rows.push_back(std::move(row));
      row = {line};
    }
  }
  if (quoted) throw Error({file, row.line}, "a quote is never closed", "close it, or remove it");
  return rows;
}

}  // namespace gambol::detail
