#include "report/figure.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "report/drawing.hpp"
#include "report/gnuplot.hpp"

namespace netfray::report {
namespace {

namespace fs = std::filesystem;

// Okabe and Ito's colours, without the yellow that is lost on white; and steps of viridis.
constexpr Colour kColours[kDistinctColours] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                               0xE69F00, 0x56B4E9, 0x333333};
constexpr Colour kRamp[] = {0x440154, 0x482173, 0x433E85, 0x38588C, 0x2D708E, 0x25858E,
                            0x1E9B8A, 0x2BB07F, 0x52C569, 0x86D549, 0xB5CF22, 0xDDC310};

}  // namespace

Style nth_style(std::size_t index) {
  return {kColours[index % std::size(kColours)], index / std::size(kColours), index};
}

Style ranked_style(std::size_t rank, std::size_t count) {
  const std::size_t last = std::size(kRamp) - (count < 8 ? 2 : 1);
  return {kRamp[rank * last / std::max<std::size_t>(count - 1, 1)], 0, rank};
}

std::string file_stem(std::string_view text) {
  std::string stem;
  for (const char lower : lowercase(text.substr(0, 60))) {
    const bool plain = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9');
    if (plain || !(stem.empty() || stem.ends_with('-'))) stem += plain ? lower : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "figure" : stem;
}

std::string draw(const Figure& figure, const fs::path& folder) {
  const std::string stem = file_stem(figure.name);
  const Sheet sheet = lay_out(figure);
  const auto [script, data] = for_gnuplot(figure, sheet, stem);
  write_file(folder / (stem + ".gp"), script);
  write_file(folder / (stem + ".csv"), data);
  const Drawing drawing = drawing_of(figure, sheet);
  write_file(folder / (stem + ".svg"), svg_file(drawing));
  write_file(folder / (stem + ".pdf"), pdf_file(drawing));
  return svg_element(drawing);
}

void remove_figures(const fs::path& folder) {
  std::vector<fs::path> scripts;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".gp" && fs::is_regular_file(file) &&
        read_file(file).starts_with(script_heading(file.stem().string())))
      scripts.push_back(file);
  }
  for (fs::path& file : scripts) {
    for (const char* ending : {".svg", ".pdf", ".csv", ".gp"})
      fs::remove(file.replace_extension(ending));
  }
}

}  // namespace netfray::report
