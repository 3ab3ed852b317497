#include "experiment/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/paths.hpp"

namespace netfray {
namespace {

constexpr std::size_t kMostUnits = 1'000'000;
constexpr Count kMostItemsKept = 30'000'000;  // nodes and edges of a cohort that stay in memory
constexpr std::size_t kMostPictures = 12;

std::uint64_t read_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc{} || end != text.data() + text.size())
    refuse("\"seed\" is {}, but must be a whole number from 0 to {}", in_quotes(text), UINT64_MAX);
  return seed;
}

class Planner {
 public:
  Planner(const Config& config, bool with_pictures)
      : config_(config), pictures_left_(with_pictures ? kMostPictures : 0) {}

  Plan plan() && {
    plan_.settings = resolve(setting_parameters(), config_.settings);
    plan_.seed = read_seed(plan_.settings.text("seed"));
    if (config_.networks.empty())
      throw InputError(R"("networks" lists none; add one, such as {"model": "ba", "nodes": 1000})");
    for (const Values& values : config_.analyses)
      at_place(place("analyses", plan_.analyses.size()), [&] { add_analysis(values); });
    label_analyses();
    plan_.figures = resolved("figures", figure_parameters(), config_.figures);
    plan_.published = resolved("published", published_parameters(), config_.published);
    for (const NetworkEntry& entry : config_.networks) add_networks(entry);
    check_names();
    check_idle_keys();
    return std::move(plan_);
  }

 private:
  std::string place(std::string_view section, std::size_t index) const {
    return config_.origin.empty() ? "" : fmt::format("{}[{}]", section, index);
  }

  std::vector<Values> resolved(std::string_view section, std::span<const Parameter> parameters,
                               const std::vector<Values>& given) const {
    std::vector<Values> entries;
    entries.reserve(given.size());
    for (const Values& values : given)
      entries.push_back(
          at_place(place(section, entries.size()), [&] { return resolve(parameters, values); }));
    return entries;
  }

  void add_analysis(const Values& given) {
    const auto found = given.find("kind");
    const auto* name = found == given.end() ? nullptr : std::get_if<std::string>(&found->second);
    if (name == nullptr) {
      refuse("an analysis needs a \"kind\", one of: {}",
             fmt::join(names_of(analysis_kinds()), ", "));
    }
    const AnalysisKind& kind = find_named("kind of analysis", as_word(*name), analysis_kinds());
    Analysis analysis{.kind = &kind,
                      .values = anchored(resolve(kind.parameters, given), config_.folder),
                      .number = plan_.analyses.size() + 1};
    for (const Parameter& parameter : kind.parameters) {
      if (!parameter.writes || !analysis.values.contains(parameter.key)) continue;
      analysis.output = {analysis.values.text(parameter.key), *parameter.writes};
      analysis.values.erase(std::string(parameter.key));
    }
    analysis.hashed = by_content(kind.parameters, analysis.values);
    plan_.analyses.push_back(std::move(analysis));
  }

  void label_analyses() {
    std::map<const AnalysisKind*, int> passed;
    std::set<std::pair<const AnalysisKind*, std::string>> labels;
    for (Analysis& analysis : plan_.analyses) {
      if (std::ranges::count(plan_.analyses, analysis.kind, &Analysis::kind) == 1) continue;
      const int number = ++passed[analysis.kind];
      analysis.label = analysis.values.contains("name")
                           ? analysis.values.text("name")
                           : fmt::format("{} {}", analysis.kind->name, number);
      if (!labels.emplace(analysis.kind, analysis.label).second)
        refuse("two analyses are named {}; rename one", in_quotes(analysis.label));
    }
  }

  void add_networks(const NetworkEntry& entry) {
    std::map<std::string, std::string> own_names;
    std::string cohort;
    const auto take = [&](Source source) {
      source.entry = plan_.networks.size();
      for (int number = 1; cohort.empty() && !source.cohort.empty(); ++number) {
        const std::string name = source.cohort + (number > 1 ? fmt::format(" {}", number) : "");
        if (cohorts_.insert(name).second) cohort = name;
      }
      if (!source.cohort.empty()) source.cohort = cohort;
      const auto [named, is_new] = own_names.try_emplace(source.name);
      if (is_new) named->second = unique_name(source.name, entry.values.contains("name"));
      source.name = named->second;
      add_source(std::move(source), entry.values);
    };
    const auto realizations = static_cast<std::uint32_t>(plan_.settings.count("realizations"));
    plan_.networks.push_back(at_place(place("networks", plan_.networks.size()), [&] {
      return expand(entry, config_.folder, realizations, take);
    }));
  }

  std::string unique_name(const std::string& name, bool chosen) {
    std::string unique = name;
    for (int number = 2; !names_.insert(unique).second; ++number) {
      if (chosen) refuse("two networks are named {}; rename one", in_quotes(name));
      unique = fmt::format("{} {}", name, number);
    }
    return unique;
  }

  static bool applies(const Analysis& analysis, const Source& source, const Values& entry) {
    return !analysis.values.contains("networks") ||
           std::ranges::any_of(analysis.values.list("networks"), [&](const std::string& name) {
             return name == source.name || entry.is("name", name);
           });
  }

  // The units of the first realization.
  std::vector<Unit> first_units(const Source& source, const Values& entry) {
    std::vector<Unit> units;
    const auto add = [&](const Analysis* analysis, Task task) {
      std::ranges::copy(source.revisions, std::back_inserter(task.revisions));
      if (source.preview.outline.directed) task.revisions.emplace_back("directions");
      units.push_back({plan_.sources.size(), 0, analysis, std::make_shared<Task>(std::move(task))});
    };
    for (std::size_t a = 0; a < plan_.analyses.size(); ++a) {
      const Analysis& analysis = plan_.analyses[a];
      if (!applies(analysis, source, entry)) continue;
      for (Task& task : at_place(place("analyses", a), [&] {
             return analysis.kind->tasks(analysis.values, source.preview);
           })) {
        for (const auto& [key, value] : analysis.values) {
          if (std::ranges::count(task.idle_keys, key) == 0) keys_at_work_[a].insert(key);
        }
        add(&analysis, std::move(task));
      }
    }
    const Outline& outline = source.preview.outline;
    if (pictures_left_ > 0 &&
        is_drawable(outline.nodes, outline.edges, outline.mapped || outline.placed) &&
        (source.cohort.empty() || pictured_groups_.emplace(source.cohort, source.group()).second)) {
      --pictures_left_;
      add(nullptr, picture_task());
    }
    return units;
  }

  void add_source(Source source, const Values& entry) {
    std::vector<Unit> units = first_units(source, entry);
    for (std::uint32_t realization = 0; realization < source.realizations; ++realization) {
      for (const Unit& first : units) plan_.units.emplace_back(first).realization = realization;
      if (plan_.units.size() > kMostUnits) {
        refuse("networks x realizations x analyses is past the limit of {}; split the experiment",
               kMostUnits);
      }
      std::erase_if(units, [&](const Unit& unit) {
        return unit.analysis == nullptr || !(source.random() || unit.task->random);
      });
    }
    // The points of a sweep share one network, and an array of subjects is read only once.
    const bool is_new =
        plan_.sources.empty() || plan_.sources.back().preview.network != source.preview.network;
    if (source.preview.network && is_new) {
      if (items_kept_ > kMostItemsKept && std::filesystem::is_regular_file(source.file) &&
          !source.facts.contains("layer"))
        source.preview.network.reset();
      items_kept_ += source.before.nodes + source.before.edges;
    }
    plan_.sources.push_back(std::move(source));
  }

  void check_idle_keys() const {
    for (const auto& [a, at_work] : keys_at_work_) {
      const Analysis& analysis = plan_.analyses[a];
      const Values usual = defaults(analysis.kind->parameters);
      for (const auto& [key, value] : analysis.values) {
        if (at_work.contains(key) || (usual.contains(key) && usual.at(key) == value)) continue;
        at_place(place("analyses", a), [&name = key] {
          refuse(R"("{}" applies to none of these strategies, metrics and networks; leave it out)",
                 name);
        });
      }
    }
  }

  void check_names() const {
    std::vector<std::string_view> known(names_.begin(), names_.end());
    for (const Values& entry : plan_.networks) {
      if (entry.contains("name") && !names_.contains(entry.text("name")))
        known.emplace_back(entry.text("name"));
    }
    std::vector<std::string_view> analyses;
    for (const Analysis& analysis : plan_.analyses) {
      const bool named = analysis.values.contains("name");
      if (named || !analysis.label.empty())
        analyses.emplace_back(named ? analysis.values.text("name") : analysis.label);
    }
    const auto check = [&](std::string_view section, std::size_t index, const Values& values) {
      const auto among = [&](const char* one, const char* many, const auto& choices) {
        List names = values.contains(many) ? values.list(many) : List();
        if (values.contains(one)) names.push_back(values.text(one));
        for (const std::string& name : names) {
          if (std::ranges::count(choices, name) == 0)
            at_place(place(section, index), [&] { refuse_unknown(one, name, choices); });
        }
      };
      among("network", "networks", known);
      among("analysis", "analyses", analyses);
    };
    for (std::size_t i = 0; i < plan_.analyses.size(); ++i)
      check("analyses", i, plan_.analyses[i].values);
    for (std::size_t i = 0; i < plan_.figures.size(); ++i) check("figures", i, plan_.figures[i]);
    for (std::size_t i = 0; i < plan_.published.size(); ++i)
      check("published", i, plan_.published[i]);
  }

  const Config& config_;
  std::size_t pictures_left_;
  Plan plan_;
  std::set<std::string> names_;
  std::set<std::string> cohorts_;
  std::set<std::pair<std::string, std::string>> pictured_groups_;
  std::map<std::size_t, std::set<std::string>> keys_at_work_;  // by analysis
  Count items_kept_ = 0;
};

}  // namespace

std::span<const Parameter> setting_parameters() {
  static const std::vector<Parameter> parameters{
      text_key("name", "the report's title"),
      text_key("description", "a paragraph under the title"),
      text_key("seed", "the only source of randomness: a whole number below 2^64", "1"),
      count_key("realizations",
                "independent repeats; a file is measured once where nothing is random", {1, 1e6},
                1),
      word_key("backend", "where to compute; auto takes the faster for the job, start-up included",
               {"auto", "gpu", "cpu"}, "auto"),
      count_key("threads", "CPU threads; without it, the cores that this process may use",
                {1, 4096}),
      real_key("save_every", "roughly the seconds between saves within a long unit",
               {.min = 0, .above_min = true}, 30),
      flag_key("report", "draw the figures and write report.html", true)};
  return parameters;
}

std::string Unit::id() const {
  return fmt::format("n{}-r{}-{}{}", source + 1, realization + 1,
                     analysis != nullptr ? fmt::format("a{}-", analysis->number) : "", task->name);
}

std::map<std::string, std::string> Plan::inputs() const {
  std::map<std::string, std::string> hashes;
  const auto add = [&](const Values& values, const Values& hashed) {
    for (const auto& [key, file] : only(path_parameters(), values))
      hashes[values.text(key)] = hashed.text(key);
  };
  for (const Source& source : sources) {
    add(source.values, source.hashed);
    if (!source.file.empty()) hashes[source.file] = source.facts.text("sha256");
  }
  for (const Values& entry : networks) {
    if (entry.contains("subjects") && !entry.contains("model"))
      hashes[entry.text("subjects")] = file_sha256(entry.text("subjects"));
  }
  for (const Analysis& analysis : analyses) add(analysis.values, analysis.hashed);
  return hashes;
}

Plan make_plan(const Config& config, bool with_pictures) {
  return at_place(config.origin, [&] { return Planner(config, with_pictures).plan(); });
}

}  // namespace netfray
