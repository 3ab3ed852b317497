#include "report/answer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "netfray/metrics.hpp"
#include "report/findings.hpp"
#include "report/groups.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr std::size_t kMostSentences = 8;

// The groups of one network, such as its strategies.
using Variants = std::span<const Group>;

std::optional<double> mean_of(const Group& group, std::string_view column) {
  const Moments all = moments(group.rows, column);
  return all.count > 0 ? std::optional(all.mean) : std::nullopt;
}

std::string briefly(double value) {
  return std::abs(value) >= 100 ? rounded(std::round(value)) : fmt::format("{:.3g}", value);
}

std::string percent(double share) {
  if (share > 0.999 && share < 1) return "over 99.9%";
  return fmt::format("{:.{}g}%", 100 * share, share < 0.1 ? 2 : 3);
}

// A ranking has a winner only in one network. Nothing if the rows are of several.
std::optional<std::string> whose_ranking(const Saved& saved, const Group& group) {
  const SavedNetwork& network = saved.networks[group.rows.front().network()];
  if (!network.pool.empty() || group.rows.back().network() != group.rows.front().network())
    return {};
  return network.realizations > 1 && !network.model.empty() ? " in the first realization" : "";
}

std::string items_of(const Saved& saved, std::string_view kind, const RowView& row) {
  return saved.analysis(kind, row).is("remove", "links") ? "links" : "nodes";
}

std::string on_attacks(const Saved& saved, Variants variants) {
  const std::string items = items_of(saved, "attack", variants.front().rows.front());
  std::vector<std::pair<double, const Group*>> shares;
  for (const Group& group : variants) {
    const std::optional<double> removed = mean_of(group, "removed_to_giant_50");
    if (removed > 0 && items_of(saved, "attack", group.rows.front()) == items)
      shares.emplace_back(
          *removed / mean_of(group, items == "links" ? "edges" : "nodes").value_or(1), &group);
  }
  if (shares.empty()) return {};
  const auto [least, most] = std::ranges::minmax(shares);
  const auto way = [](const Group* group) {
    return group->variant.starts_with("random") ? "at " + group->variant : "by " + group->variant;
  };
  std::string text = fmt::format(
      "the largest component is down to half the nodes once {} of the {} are removed {}",
      percent(least.first), items, way(least.second));
  if (shares.size() > 1)
    text += fmt::format(", against {} {}", percent(most.first), way(most.second));
  return text;
}

std::string on_drops(const Saved& saved, Variants variants) {
  const RowView& top = variants.front().rows.front();
  const std::optional<std::string> whose = whose_ranking(saved, variants.front());
  if (!whose || !(top.real("efficiency_drop") > 0)) return {};
  return fmt::format("the most critical {}{} is {}, without which the efficiency falls by {}",
                     ranked_things(saved.analysis("vulnerability", top)), *whose, item_of(top),
                     briefly(*top.real("efficiency_drop")));
}

std::string on_cascades(const Saved& saved, Variants variants) {
  const Group& worst = *std::ranges::max_element(variants, {}, [](const Group& group) {
    return mean_of(group, "failed").value_or(0) - mean_of(group, "efficiency").value_or(0);
  });
  const Values& analysis = saved.analysis("cascade", worst.rows.front());
  const bool congests = analysis.is("model", "crucitti");
  std::map<double, Moments> ends;
  for (const RowView& row : worst.rows)
    ends[row.real("tolerance").value_or(0)].add(row.moments(congests ? "efficiency" : "failed"));
  const std::string first = briefly(ends.begin()->second.mean);
  std::string text =
      fmt::format("{} {} at a tolerance of {}",
                  analysis.flag("every") ? "on average over all triggers"
                                         : "with the trigger " + worst.variant + ",",
                  congests ? "congestion leaves an efficiency of " + first
                           : fmt::format("a cascade takes {} of the {}", first,
                                         items_of(saved, "cascade", worst.rows.front())),
                  ends.begin()->first);
  if (ends.size() > 1)
    text +=
        fmt::format(", and {} at {}", briefly(ends.rbegin()->second.mean), ends.rbegin()->first);
  return text;
}

// The best order for the worst damage.
std::string on_repairs(const Saved& /*saved*/, Variants variants) {
  const auto recovery = [](const Group& group) { return mean_of(group, "recovery"); };
  const Group* best = &*std::ranges::min_element(variants, {}, recovery);
  const RowView damage = best->rows.front();
  for (const Group& group : variants) {
    const RowView& own = group.rows.front();
    if (own.text("strategy") == damage.text("strategy") &&
        own.text("analysis") == damage.text("analysis") && recovery(group) > recovery(*best))
      best = &group;
  }
  if (!recovery(*best)) return {};
  return fmt::format(
      "after {} damage, repair in the order {} keeps the efficiency at {} of what it was, on "
      "average",
      in_words(damage.text("strategy")), in_words(best->rows.front().text("repair_by")),
      percent(*recovery(*best)));
}

std::string on_new_links(const Saved& saved, Variants variants) {
  const RowView& first = variants.front().rows.front();
  const std::optional<std::string> whose = whose_ranking(saved, variants.front());
  if (!whose) return {};
  return fmt::format("the best new link{} is {}, which adds {} to the efficiency", *whose,
                     item_of(first), briefly(first.real("efficiency_gain").value_or(0)));
}

std::string on_geometry(const Saved& /*saved*/, Variants variants) {
  const Group& fit = variants.front();
  std::string text =
      fmt::format("the hidden circle has β = {}, and {} of greedy routes on it arrive",
                  briefly(mean_of(fit, "beta").value_or(0)),
                  percent(mean_of(fit, "greedy_success").value_or(0)));
  for (const Group& group : variants) {
    if (!mean_of(group, "hidden_auc")) continue;
    return text +
           fmt::format("; it predicts hidden links with an AUC of {}, against {} by degrees alone",
                       briefly(*mean_of(group, "hidden_auc")),
                       briefly(mean_of(group, "hidden_auc_degrees").value_or(0)));
  }
  return text;
}

std::string on_self_similarity(const Saved& /*saved*/, Variants variants) {
  std::map<std::string, std::size_t> votes;
  for (const RowView& row : variants.front().rows) votes[row.text("verdict")] += row.count();
  const std::string& verdict =
      std::ranges::max_element(votes, {}, [](auto& vote) { return vote.second; })->first;
  if (verdict.empty()) return {};
  return fmt::format("under renormalization the verdict is {}{}",
                     votes.size() > 1 ? "most often " : "", verdict);
}

std::string on_metrics(const Saved& /*saved*/, Variants variants) {
  std::string text;
  for (std::size_t told = 0; const Metric& metric : metrics()) {
    const std::optional<double> value = mean_of(variants.front(), metric.name);
    if (value && !metric.name.ends_with("_original_n") && ++told <= 3)
      extend(text, in_words(metric.name) + (told == 1 ? " is " : " ") + briefly(*value));
  }
  return text;
}

struct Topic {
  const char* table;
  std::string_view kind;
  std::string (*tell)(const Saved&, Variants);
};

constexpr Topic kTopics[] = {{"robustness", "attack", on_attacks},
                             {"vulnerability", "vulnerability", on_drops},
                             {"cascade", "cascade", on_cascades},
                             {"recovery", "repair", on_repairs},
                             {"reinforce", "reinforce", on_new_links},
                             {"embed", "embed", on_geometry},
                             {"self_similarity", "renormalize", on_self_similarity},
                             {"measure", "measure", on_metrics}};

// One for each network, or for some from the first to the last.
List sentences_on(const Saved& saved, const Topic& topic, std::size_t most) {
  List networks;
  std::optional<std::map<std::string, std::string>> threshold;
  std::map<std::string, std::vector<Group>> variants;
  for (Group& group : groups_of(saved, topic.table, topic.kind)) {
    // Groups of subjects are compared at one threshold: the first.
    const SavedNetwork& own = saved.networks[group.rows.front().network()];
    if (!own.pool.empty() &&
        own.swept_cells != (threshold ? *threshold : threshold.emplace(own.swept_cells)))
      continue;
    if (!variants.contains(group.network)) networks.push_back(group.network);
    variants[group.network].push_back(std::move(group));
  }
  List sentences;
  for (const std::string& network : thinned(networks, most)) {
    std::string text = topic.tell(saved, variants.at(network));
    if (text.empty()) continue;
    if (saved.networks.size() > 1) text.insert(0, "in " + network + ", ");
    text[0] = static_cast<char>(std::toupper(text[0]));
    sentences.push_back(text + '.');
  }
  return sentences;
}

}  // namespace

List answer_of(const Saved& saved) {
  const auto topics = std::ranges::count_if(
      kTopics, [&](const Topic& topic) { return saved.tables.contains(topic.table); });
  List answer;
  for (const Topic& topic : kTopics) {
    const List more = sentences_on(saved, topic, topics > 3 ? 2 : 4);
    if (answer.size() + more.size() <= kMostSentences)
      answer.insert(answer.end(), more.begin(), more.end());
  }
  return answer;
}

}  // namespace netfray::report
