#include "gambol/core/text.h"

#include <vector>

#include "gambol/core/units.h"
#include "support/support.h"

namespace gambol {
namespace {

using namespace std::string_literals;

TEST(DecodeText, EveryEncodingGivesTheSameUtf8) {
  const std::string wanted = "Hé€";
  EXPECT_EQ(decode_text(wanted), wanted);
  EXPECT_EQ(decode_text("\xEF\xBB\xBF" + wanted), wanted);
  EXPECT_EQ(decode_text("H\xE9\x80"), wanted);
  EXPECT_EQ(decode_text("\xFF\xFEH\0\xE9\0\xAC\x20"s), wanted);
  EXPECT_EQ(decode_text("\xFE\xFF\0H\0\xE9\x20\xAC"s), wanted);
  EXPECT_EQ(decode_text("H\0\xE9\0\xAC\x20"s), wanted);
  EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8\x00\xDE"s), "\U0001F600");
}

TEST(ParseNumber, TakesWhatPeopleWriteAndNothingElse) {
  EXPECT_EQ(parse_number("+1,5e2"), 150);
  EXPECT_EQ(parse_number("-.25"), -0.25);
  for (const char* word : {"", "nan", "inf", "1.2.3", "1,2,3", "+-1", "3m", "1e999"})
    EXPECT_FALSE(parse_number(word)) << word;
}

TEST(NearestWord, FindsTheTypo) {
  EXPECT_EQ(nearest_word("Postion", std::vector<std::string>{"label", "position", "direction"}), "position");
  EXPECT_EQ(nearest_word("walk", std::vector<std::string>{"Idle", "Walking_Backwards", "Walking_A"}), "Walking_A");
}

TEST(Units, ParseByNameOrNumber) {
  EXPECT_EQ(parse_unit("CM"), 0.01);
  EXPECT_EQ(parse_unit("0.5"), 0.5);
  EXPECT_EQ(unit_name(0.0254), "in");
  EXPECT_TRUE(test::refuses([] { (void)parse_unit("-1"); }, {"\"-1\" is not a unit", "cm"}));
}

}  // namespace
}  // namespace gambol
