#include "report/page.hpp"

#include <boost/algorithm/hex.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "netfray/report.hpp"
#include "report/answer.hpp"
#include "report/charts.hpp"
#include "report/citations.hpp"
#include "report/findings.hpp"
#include "report/page_script.hpp"
#include "report/wording.hpp"

namespace netfray {
namespace report {
namespace {

namespace fs = std::filesystem;
using Data = kainjow::mustache::data;

constexpr std::size_t kLongestUnbroken = 32;
constexpr std::size_t kLongestCell = 1000;

// An empty text is false, so that a section can be left out.
Data object(std::initializer_list<std::pair<const char*, std::string_view>> texts) {
  Data data;
  for (const auto& [key, text] : texts)
    data.set(key, text.empty() ? Data(false) : Data(printable(text)));
  return data;
}

template <class Items, class Convert>
Data list(const Items& items, Convert convert) {
  Data data(Data::type::list);
  for (const auto& item : items) data.push_back(convert(item));
  return data;
}

Data cell(const std::string& text) {
  const char* style = text == "differs"                  ? "differs"
                      : length(text) <= kLongestUnbroken ? "short"
                                                         : "";
  return object({{"text", shortened(text, kLongestCell)}, {"style", style}});
}

Data table(const Finding& finding) {
  Data data = object({{"title", finding.title}, {"note", finding.note}, {"id", ""}});
  data.set("header", list(finding.header, cell));
  data.set("rows",
           list(finding.rows, [](const List& row) { return Data("cells", list(row, cell)); }));
  return data;
}

// The page's policy lets no script run but the one with this hash.
std::string script_hash() {
  namespace digits = boost::archive::iterators;
  using Base64 = digits::base64_from_binary<digits::transform_width<const char*, 6, 8>>;
  const std::string hash = boost::algorithm::unhex(sha256(kPageScript));
  return std::string(Base64(hash.data()), Base64(hash.data() + hash.size())) + '=';
}

Data figure_data(const Figure& figure, const std::string& drawing) {
  Data data = object({{"stem", figure.name},
                      {"title", figure.title},
                      {"caption", figure.caption},
                      {"width", figure.panels.size() > 1 ? "wide" : ""}});
  data.set("drawing", drawing);
  return data;
}

void name_figures(std::vector<Figure>& figures, const std::vector<Finding>& findings) {
  std::set<std::string> taken;
  for (const Finding& finding : findings) taken.insert(finding.file);
  for (Figure& figure : figures) {
    figure.name = file_stem(figure.title);
    for (int number = 2; !taken.insert(figure.name).second; ++number)
      figure.name = file_stem(fmt::format("{:.50}-{}", file_stem(figure.title), number));
  }
}

std::string page(const Saved& saved, const std::vector<Finding>& findings,
                 const std::vector<Figure>& figures, const List& drawings, const List& warnings) {
  const Values& settings = saved.config.settings;
  Data data =
      object({{"name", settings.contains("name") ? settings.text("name") : "netfray report"},
              {"description", settings.contains("description") ? settings.text("description") : ""},
              {"version", saved.version},
              {"seed", settings.text("seed")},
              {"duration", saved.seconds < 1 ? "under a second" : duration_text(saved.seconds)},
              {"hardware", saved.hardware}});
  data.set("table", kainjow::mustache::partial([] { return std::string(kTableTemplate); }));
  data.set("warnings", list(warnings, cell));
  data.set("setup", list(what_was_run(saved), table));
  data.set("figure", kainjow::mustache::partial([] { return std::string(kFigureTemplate); }));
  data.set("script", std::string(kPageScript));
  data.set("script_hash", script_hash());
  data.set("answer", list(answer_of(saved), cell));
  data.set("has_findings", !findings.empty());
  data.set("findings", list(findings, [&](const Finding& finding) {
             Data own = table(finding);
             own["id"] = fmt::format("table_{}", &finding - findings.data() + 1);
             return own;
           }));
  const auto with_drawing = [&](const Figure& figure) {
    return figure_data(figure, drawings[&figure - figures.data()]);
  };
  const std::size_t main = std::min<std::size_t>(figures.size(), 1);
  data.set("main_figure", list(std::span(figures).first(main), with_drawing));
  data.set("has_figures", figures.size() > 1);
  data.set("figures", list(std::span(figures).subspan(main), with_drawing));
  data.set("conventions", list(saved.conventions, [](const auto& entry) {
             return object({{"term", in_words(entry.first)}, {"text", entry.second}});
           }));
  data.set("citations", list(citations_of(saved), [](const Citation& citation) {
             return object({{"term", citation.method}, {"text", citation.source}});
           }));
  Finding inputs{.title = "Input files", .header = {"file", "SHA-256"}};
  for (const auto& [file, hash] : saved.inputs)
    inputs.rows.push_back({fs::path(file).filename().string(), hash});
  if (!inputs.rows.empty()) data.set("inputs", table(cut_short(inputs)));
  return kainjow::mustache::mustache(std::string(kPageTemplate)).render(data);
}

// Holds new figures until all are whole, so that a failure leaves the old ones.
class Drafts {
 public:
  explicit Drafts(const fs::path& figures)
      : folder(figures / fmt::format("new{}", kDraftExtension)) {
    std::error_code error;
    fs::remove_all(folder, error);
    fs::create_directories(folder, error);
    if (!error) return;
    const std::string message = "cannot write in " + figures.string();
    if (error == std::errc::no_space_on_device) throw std::system_error(error, message);
    refuse("{}: {}", message, error.message());
  }
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  void replace_old() const {
    const fs::path figures = folder.parent_path();
    remove_figures(figures);
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {}))
      fs::rename(file, figures / file.filename());
  }

  const fs::path folder;
};

}  // namespace
}  // namespace report

std::filesystem::path write_report(const std::filesystem::path& folder,
                                   const ReportOptions& options) {
  using namespace report;
  const Saved saved = read_saved(folder);
  List warnings;

  std::vector<Finding> findings = findings_of(saved);
  if (!saved.config.published.empty())
    findings.insert(findings.begin(), against_published(saved, warnings));

  std::vector<Figure> figures = figures_of(saved, warnings);
  std::erase_if(figures, [&](const Figure& figure) {
    if (!figure.panels.empty()) return false;
    warnings.push_back(
        fmt::format("the results have no data for the figure {}", in_quotes(figure.title)));
    return true;
  });
  name_figures(figures, findings);

  const Drafts drafts(folder / "figures");
  for (const Finding& finding : findings) {
    if (!finding.file.empty())
      write_file(drafts.folder / (finding.file + ".csv"), to_csv(finding.data));
  }
  List drawings(figures.size());
  options.workers.for_each(figures.size(),
                           [&](std::size_t f) { drawings[f] = draw(figures[f], drafts.folder); });
  for (const std::string& warning : warnings) options.notify(warning);
  // The page is whole on disk before any old figure goes.
  AtomicFile out(folder / "report.html");
  out.write(page(saved, findings, figures, drawings, warnings));
  out.flush();
  drafts.replace_old();
  out.commit();
  return folder / "report.html";
}

}  // namespace netfray
