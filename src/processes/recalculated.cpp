#include "processes/recalculated.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "compute/ties.hpp"
#include "core/packing.hpp"
#include "core/random.hpp"
#include "graph/components.hpp"
#include "netfray/betweenness.hpp"
#include "processes/methods.hpp"
#include "scores/losses.hpp"

namespace netfray {
namespace {

// An item of a component, by its place there. The greatest goes first.
struct Choice {
  double score;
  Count key;  // random, for ties
  Count place;
  auto operator<=>(const Choice&) const = default;
};

// Scores some items of a component, in units that all components share. The stream is for sampling
// sources.
using Scorer = std::function<std::vector<Choice>(const Component&, Stream)>;

// Choices that surely hold the scorer's best, with scores within a relative error of its own.
struct Estimate {
  std::vector<Choice> choices;
  double error;
};

// A quicker way for some components, where the scorer would not sample. It is told all removals so
// far.
using Estimator = std::function<std::optional<Estimate>(const Component&, std::span<const Count>)>;

// In the journal, an estimate's choices are followed by one at this place, whose score is the
// error.
constexpr Count kErrorPlace = ~Count{0};

// Roughly in proportion to the time that it takes to dismantle.
double effort(const Component& component) {
  return static_cast<double>(component.items.size()) * component.graph.nodes *
         component.graph.edges.size();
}

Choice choice(const Component& component, Count place, double score, const Stream ties) {
  return {score, random_key(ties, component.items[place]), place};
}

// Leaves the greatest few, greatest first.
void keep_best(std::vector<Choice>& choices, Count few) {
  few = std::min<Count>(few, choices.size());
  std::ranges::partial_sort(choices, choices.begin() + few, std::greater());
  choices.resize(few);
}

// The components that still have links, queued by their best items.
class Dismantler {
 public:
  Dismantler(const Graph& graph, const Recalculation& how, Scorer scorer, Estimator estimator,
             const Seed& seed, const Workers& workers, const Journal& journal)
      : graph_(graph),
        how_(how),
        scorer_(std::move(scorer)),
        estimator_(std::move(estimator)),
        seed_(seed),
        workers_(workers),
        journal_(journal) {}

  std::vector<Count> run() {
    for (Component& component : components_without(graph_, how_.links, {}, workers_))
      admit(std::move(component));
    for (const double all = effort_left_; !queue_.empty() && order_.size() < how_.enough;) {
      remove_batch();
      journal_.progress(std::min(1 - effort_left_ / all, 1.0));
    }

    // What is left are nodes without links.
    std::vector<bool> removed(item_count(graph_, how_.links));
    for (const Count item : order_) removed[item] = true;
    for (const Count item :
         shuffled(removed.size(), seed_.stream(Purpose::removal_order), workers_)) {
      if (!removed[item]) order_.push_back(item);
    }
    return std::move(order_);
  }

 private:
  struct Target {
    Component component;
    std::vector<Choice> choices{};
    std::vector<const double*> levels{};  // of the choices
    std::vector<Count> removed{};         // in this batch: the places of the first choices
  };

  struct Rank {
    Node nodes;
    const double* level;
    Count key;
    Count item;  // so that no two ranks are equal
    bool operator>(const Rank& other) const {
      return std::tie(nodes, *level, key, item) >
             std::tie(other.nodes, *other.level, other.key, other.item);
    }
  };

  void remove_batch() {
    std::vector<std::shared_ptr<Target>> hit;
    for (Count k = 0; k < how_.batch && !queue_.empty(); ++k) {
      const std::shared_ptr<Target> target = queue_.extract(queue_.begin()).mapped();
      const Count place = target->choices[target->removed.size()].place;
      if (target->removed.empty()) hit.push_back(target);
      target->removed.push_back(place);
      order_.push_back(target->component.items[place]);
      if (target->removed.size() == target->choices.size()) {
        if (target->choices.size() < target->component.items.size()) break;  // it has more to offer
      } else {
        queue_.emplace(rank(*target), target);
      }
    }
    for (const auto& target : hit) {
      if (target->removed.size() < target->choices.size()) queue_.erase(rank(*target));
      const Component& whole = target->component;
      effort_left_ -= effort(whole);
      for (Component& component :
           components_without(whole.graph, how_.links, target->removed, workers_)) {
        for (Count& item : component.items) item = whole.items[item];
        admit(std::move(component));
      }
    }
  }

  Rank rank(const Target& target) const {
    const Count next = target.removed.size();
    return {how_.within_giant ? target.component.graph.nodes : 0, target.levels[next],
            target.choices[next].key, target.component.items[target.choices[next].place]};
  }

  std::vector<Choice> best_of(const Component& component, Stream sample) const {
    std::optional<Estimate> estimate = estimator_ ? estimator_(component, order_) : std::nullopt;
    std::vector<Choice> choices =
        estimate ? std::move(estimate->choices) : scorer_(component, sample);
    keep_best(choices, how_.batch);
    if (estimate) choices.push_back({estimate->error, 0, kErrorPlace});
    return choices;
  }

  // What the scorer gives an item after so many removals. The component may be long gone, so it is
  // cut from the graph again.
  double exact_score(Count item, Count removals) {
    const auto has_item = [&](const Component& component) {
      return std::ranges::binary_search(component.items, item);
    };
    if (rescored_.removals != removals || !has_item(rescored_.component)) {
      auto components =
          components_without(graph_, how_.links, std::span(order_).first(removals), workers_);
      Component& component = *std::ranges::find_if(components, has_item);
      rescored_ = {.removals = removals,
                   .choices = scorer_(component, {}),
                   .component = std::move(component)};
    }
    return rescored_.choices[place_of(rescored_.component, item)].score;
  }

  void admit(Component component) {
    workers_.throw_if_stopped();
    const auto target = std::make_shared<Target>(Target{std::move(component)});
    const Stream sample{samples_.bits()};
    std::vector<Choice>& choices = target->choices;
    choices = journaled(journal_, [&] { return best_of(target->component, sample); });
    double error = 0;
    if (choices.back().place == kErrorPlace) {
      error = choices.back().score;
      choices.pop_back();
    }
    effort_left_ += effort(target->component);
    for (const Choice& best : choices) {
      RoughScore score{best.score, error};
      if (error > 0) {
        score.exact = std::bind_front(&Dismantler::exact_score, this,
                                      target->component.items[best.place], order_.size());
      }
      target->levels.push_back(&level_(std::move(score)));
    }
    queue_.emplace(rank(*target), target);
  }

  const Graph& graph_;
  const Recalculation& how_;
  Scorer scorer_;
  Estimator estimator_;
  const Seed& seed_;
  Draws samples_{seed_.stream(Purpose::betweenness_sources)};
  const Workers& workers_;
  const Journal& journal_;
  std::vector<Count> order_;
  double effort_left_ = 0;
  struct {
    Count removals = 0;
    std::vector<Choice> choices{};
    Component component{};
  } rescored_;  // the last, since a batch asks for several of its scores
  TieLevels level_;
  std::map<Rank, std::shared_ptr<Target>, std::greater<>> queue_;
};

std::vector<Choice> all_choices(const Component& component, std::span<const double> scores,
                                const Seed& seed) {
  const Stream ties = seed.stream(Purpose::tie_breaks);
  std::vector<Choice> choices(scores.size());
  for (Count i = 0; i < scores.size(); ++i) choices[i] = choice(component, i, scores[i], ties);
  return choices;
}

Scorer betweenness_scorer(const Recalculation& how, const Seed& seed, const Backend& backend) {
  return [&](const Component& component, Stream sample) {
    return all_choices(component,
                       betweenness(backend_for(component, backend), component.graph,
                                   {how.links, how.sources, sample}),
                       seed);
  };
}

// A GPU that holds the graph names a component's leaders, and a few more in case of ties.
Estimator betweenness_estimator(const GraphHandle& graph, const Recalculation& how,
                                const Seed& seed, const Backend& backend) {
  constexpr Count kRoomForTies = 32;
  gpu::LeaderSearch search = hold_for_attack(backend, graph, how.links, how.limits);
  if (!search) return {};
  return [&how, search = std::move(search), ties = seed.stream(Purpose::tie_breaks)](
             const Component& component,
             std::span<const Count> removed) -> std::optional<Estimate> {
    const Count links = component.graph.edges.size();
    const bool is_sampled = how.sources > 0 && how.sources < component.graph.nodes;
    if (links < how.limits.component_links || links < component.graph.nodes || is_sampled)
      return {};
    const Count items = component.items.size();
    const Count few = std::min(std::min(how.batch, items) + kRoomForTies, items);
    std::optional<gpu::Leaders> leaders = search(component, removed, few);
    if (!leaders || !level_leading_ties(leaders->scores, leaders->error, how.batch, few == items))
      return {};
    Estimate estimate{{}, leaders->error};
    for (Count i = 0; i < leaders->scores.size(); ++i) {
      estimate.choices.push_back(
          choice(component, place_of(component, leaders->items[i]), leaders->scores[i], ties));
    }
    return estimate;
  };
}

}  // namespace

std::vector<Count> by_current_score(const Graph& graph, const Score& score, const Values& values,
                                    const Recalculation& how, const Seed& seed,
                                    const Backend& backend, const Journal& journal) {
  const auto scorer = [&](const Component& component, Stream sample) {
    return all_choices(
        component,
        score({component.graph, backend_for(component, backend), how.links, values, {}, sample}),
        seed);
  };
  return Dismantler(graph, how, scorer, {}, seed, backend.workers, journal).run();
}

std::vector<Count> by_current_betweenness(const GraphHandle& graph, const Recalculation& how,
                                          const Seed& seed, const Backend& backend,
                                          const Journal& journal) {
  return Dismantler(graph.host(backend), how, betweenness_scorer(how, seed, backend),
                    betweenness_estimator(graph, how, seed, backend), seed, backend.workers,
                    journal)
      .run();
}

std::vector<Count> by_current_loss(const Graph& graph, const Recalculation& how, const Seed& seed,
                                   const Backend& backend, const Journal& journal) {
  const Scorer central = betweenness_scorer(how, seed, backend);
  const Stream ties = seed.stream(Purpose::tie_breaks);
  const auto scorer = [&](const Component& component, Stream sample) {
    std::vector<Count> places(component.items.size());
    std::iota(places.begin(), places.end(), 0);
    if (how.candidates > 0 && how.candidates < places.size()) {
      std::vector<Choice> candidates = central(component, sample);
      keep_best(candidates, how.candidates);
      places.resize(how.candidates);
      std::ranges::transform(candidates, places.begin(), &Choice::place);
    }
    std::vector<double> scores =
        losses(backend_for(component, backend), component.graph, how.links, places, 1);
    level_ties(scores, backend.workers);
    std::vector<Choice> choices(places.size());
    for (Count i = 0; i < places.size(); ++i)
      choices[i] = choice(component, places[i], scores[i], ties);
    return choices;
  };
  return Dismantler(graph, how, scorer, {}, seed, backend.workers, journal).run();
}

}  // namespace netfray
