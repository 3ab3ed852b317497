#include "report/font.hpp"

#include <fmt/format.h>

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb/stb_truetype.h>

namespace netfray::report {
namespace {

constexpr unsigned char kFontFile[] =
#include <font.inc>  // made by cmake/dependencies.cmake
    ;

}  // namespace

Glyph glyph_of(char32_t letter) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, kFontFile, 0);
  const double unit = stbtt_ScaleForMappingEmToPixels(&font, 1000);
  const int index = stbtt_FindGlyphIndex(&font, static_cast<int>(letter));
  int advance = 0;
  stbtt_GetGlyphHMetrics(&font, index, &advance, nullptr);
  int box[4] = {};
  stbtt_GetGlyphBox(&font, index, &box[0], &box[1], &box[2], &box[3]);
  const auto at = [&](double x, double y) {
    return fmt::format("{:.0f} {:.0f} ", unit * x, unit * y);
  };
  std::string procedure = at(advance, 0) + at(box[0], box[1]) + at(box[2], box[3]) + "d1\n";

  stbtt_vertex* outline = nullptr;
  const int count = stbtt_GetGlyphShape(&font, index, &outline);
  for (int i = 0; i < count; ++i) {
    const stbtt_vertex& to = outline[i];
    if (to.type == STBTT_vcurve) {  // a quadratic one, as a cubic
      for (const stbtt_vertex& end : {outline[i - 1], to})
        procedure += at((end.x + 2.0 * to.cx) / 3, (end.y + 2.0 * to.cy) / 3);
    }
    procedure += at(to.x, to.y) + (to.type == STBTT_vmove   ? "m\n"
                                   : to.type == STBTT_vline ? "l\n"
                                                            : "c\n");
  }
  stbtt_FreeShape(&font, outline);
  return {std::round(unit * advance), count > 0 ? procedure + "f\n" : procedure};
}

}  // namespace netfray::report
