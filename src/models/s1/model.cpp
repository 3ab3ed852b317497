// The keys of the model s1: their defaults, what is refused, and what a draw will cost.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "backend/s1_links.hpp"
#include "compute/s1/connection.hpp"
#include "core/refuse.hpp"
#include "io/coordinates.hpp"
#include "models/catalogue.hpp"
#include "models/s1/hidden_nodes.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

constexpr Count kMostNodesForPairs = 1000;

std::vector<Parameter> s1_parameters() {
  constexpr Range kExponent{1, 1000, true};
  return {
      nodes_parameter(),
      real_key("gamma", "the exponent of the power law of hidden degrees (default: 2.5)",
               {2, 100, true}),
      real_key("alpha",
               "link with probability (1 + x)^-alpha; higher gives more clustering (default: 5)",
               kExponent),
      real_key("beta", "in place of alpha, link with probability 1 / (1 + x^beta)", kExponent),
      real_key("mean_degree", "the mean degree to aim for (default: 6)", {0.001, kMaxNodes}),
      {.key = "mu",
       .kind = Kind::real,
       .help = "the reach of links: calibrated (the default) meets the mean degree at this size, "
               "formula in an infinite network",
       .range = {1e-30, 1e30},
       .words = {"calibrated", "formula"}},
      {.key = "cutoff",
       .kind = Kind::real,
       .help = "the greatest hidden degree (default: none)",
       .range = {0.001, 1e20},
       .words = {"none", "natural"}},
      word_key("sampler",
               "how links are drawn; auto is linear on a circle of more than 1,000 nodes",
               {"auto", "pairs", "linear"}, "auto"),
      count_key("dimension",
                "of the hidden space: 1 (the default) is a circle, 2 and 3 are spheres", {1, 3}),
      path_key("coordinates",
               "take the nodes, beta and mu from this file, as Mercator writes it (.inf_coord)")};
}

Values complete(Values values) {
  if (values.contains("coordinates")) return values;
  if (!values.contains("beta")) values.emplace("alpha", 5.0);
  values.merge(Values{{"gamma", 2.5},
                      {"mean_degree", 6.0},
                      {"mu", std::string("calibrated")},
                      {"cutoff", std::string("none")},
                      {"dimension", 1.0}});
  return values;
}

bool has_number(const Values& values, const std::string& key) {
  return values.contains(key) && std::holds_alternative<double>(values.at(key));
}

io::Coordinates read_given(const std::string& file) {
  std::error_code unknown;
  if (file == "-" || std::filesystem::is_fifo(file, unknown)) {
    throw InputError(
        R"("coordinates" is read again for each network, so it must be a file and not a pipe)");
  }
  return io::read_coordinates(io::Input::open(file));
}

// Adds what a coordinates file settles. Only mu may be overruled, and only by name.
void adopt(Values& values, const io::Coordinates& given) {
  const std::string file = values.text("coordinates");
  Values settled = given.header;
  try {
    resolve(s1_parameters(), settled);
  } catch (const InputError& error) {
    refuse("{}: {}", file, error.what());
  }
  const std::vector<double>& kappa = given.space.kappa;
  settled["nodes"] = static_cast<double>(kappa.size());
  settled["dimension"] = static_cast<double>(given.space.connection.dimension);
  for (const char* key : {"gamma", "cutoff"}) {
    if (values.contains(key)) refuse(R"({} gives the hidden degrees; leave out "{}")", file, key);
  }
  if (settled.contains("mu") && values.contains("mean_degree") && !values.contains("mu")) {
    refuse(R"({} gives mu, which decides the mean degree; leave out "mean_degree", or set "mu" to )"
           "calibrated",
           file);
  }
  for (const auto& [key, value] : settled) {
    if (values.emplace(key, value).first->second != value && key != "mu") {
      refuse(R"("{}" is {}, but {} gives {}, which holds; leave it out)", key, values.real(key),
             file, settled.real(key));
    }
  }
  if (!values.contains("alpha") && !values.contains("beta"))
    refuse(R"({} has no line "# beta: ..."; give "beta" or "alpha")", file);
  values.emplace("mu", std::string("calibrated"));
  values.emplace("mean_degree",
                 std::accumulate(kappa.begin(), kappa.end(), 0.0) / settled.real("nodes"));
}

void check(const Values& values) {
  if (!values.contains("nodes"))
    throw InputError(R"("nodes" is missing; give the number of nodes, or a "coordinates" file)");
  if (values.contains("alpha") && values.contains("beta")) {
    throw InputError(
        R"("alpha" and "beta" belong to two forms of the connection probability; give one)");
  }
  const Count nodes = values.count("nodes");
  if (nodes < 2) throw InputError("s1 needs at least 2 nodes");
  const Count dimension = values.count("dimension");
  const char* const exponent = values.contains("beta") ? "beta" : "alpha";
  if (values.real(exponent) <= static_cast<double>(dimension)) {
    refuse(R"("{}" is {}, but must be above the dimension, {})", exponent, values.real(exponent),
           dimension);
  }
  if (dimension > 1 && values.is("sampler", "linear"))
    refuse(R"("sampler" is linear, which needs a circle; in dimension {} use pairs)", dimension);
  const double mean_degree = values.real("mean_degree");
  if (!has_number(values, "mu") && mean_degree >= static_cast<double>(nodes - 1)) {
    refuse(R"("mean_degree" is {}, which {} nodes cannot reach; it must be below {})", mean_degree,
           nodes, nodes - 1);
  }
  if (has_number(values, "cutoff") && values.real("cutoff") < mean_degree) {
    refuse(R"("cutoff" is {}, but must be at least the mean degree, {})", values.real("cutoff"),
           mean_degree);
  }
}

// Values that are complete and go together, with the file that they name.
struct Recipe {
  explicit Recipe(const Values& asked) : values(complete(asked)) {
    if (values.contains("coordinates")) {
      given = read_given(values.text("coordinates"));
      adopt(values, *given);
    }
    check(values);
    nodes = values.count("nodes");
    dimension = static_cast<int>(values.count("dimension"));
    if (values.is("sampler", "linear") ||
        (values.is("sampler", "auto") && dimension == 1 && nodes > kMostNodesForPairs))
      sampler = Sampler::linear;
  }

  Connection connection(const s1::Expectation& expectation) const {
    const bool fermi_dirac = values.contains("beta");
    Connection result{dimension, fermi_dirac ? Falloff::fermi_dirac : Falloff::power,
                      values.real(fermi_dirac ? "beta" : "alpha")};
    const double mean_degree = values.real("mean_degree");
    if (values.is("mu", "calibrated")) {
      result.mu = expectation.calibrated_mu(result, mean_degree * static_cast<double>(nodes) / 2);
    } else if (values.is("mu", "formula")) {
      result.mu = 1 / (mean_degree * s1::linked_volume(result));
    } else {
      result.mu = values.real("mu");
    }
    return result;
  }

  Values values;
  std::optional<io::Coordinates> given;
  Count nodes = 0;
  int dimension = 1;
  Sampler sampler = Sampler::pairs;
};

double expected_edges(const Recipe& recipe, const Workers& workers) {
  if (recipe.values.is("mu", "calibrated"))
    return recipe.values.real("mean_degree") * static_cast<double>(recipe.nodes) / 2;
  const s1::Expectation expectation =
      recipe.given ? s1::Expectation(recipe.given->space, workers)
                   : s1::Expectation(s1::KappaLaw(recipe.values), recipe.dimension, recipe.nodes);
  return expectation.links(recipe.connection(expectation));
}

ModelPlan plan_for(const Recipe& recipe, const Backend& backend) {
  const Count nodes = recipe.nodes;
  const Count edges = std::llround(expected_edges(recipe, backend.workers));
  const bool linear = recipe.sampler == Sampler::linear;
  // For each node: the hidden space, a file's names and rows, and the sampler's own arrays.
  const Count space = (recipe.dimension == 1 ? 16 : 40) + (recipe.given ? 240 : 0);
  const Count arrays = linear ? 20 : 16 + 4 * recipe.dimension;
  const bool on_gpu = backend.gpu_for(Work::sampling).has_value();
  const bool lean = on_gpu && !recipe.given;  // the edges arrive sorted, and stay as they are
  ModelPlan plan =
      linear_plan(nodes, edges, 1.5e-7, lean ? 8 : 16, space + (on_gpu && linear ? 0 : arrays));
  // A card with room for fewer edges than there are takes them in turns.
  if (on_gpu) plan.memory.device = (linear ? 40 : 80) * nodes;
  const auto size = static_cast<double>(nodes);
  const double screening = 7e-11 * size + 2e-8 * std::sqrt(size) * (2 * recipe.dimension - 1);
  const double exponent = recipe.values.real(recipe.values.contains("beta") ? "beta" : "alpha");
  const double sampling = linear ? linear_sampling_seconds(nodes, exponent) : size * screening;
  plan.sampling_seconds = plan.cpu_seconds + sampling;
  plan.cpu_seconds += sampling + (recipe.given ? 1e-6 * size : 0);
  return plan;
}

// The network, but for its links.
Network place(Recipe recipe, const Seed& seed, const Workers& workers) {
  Network network{.facts = recipe.values};
  if (recipe.given) {
    network.hidden = std::move(recipe.given->space);
    network.names = std::move(recipe.given->names);
    network.facts.erase("mean_degree");
    network.facts["sha256"] = recipe.given->sha256;
  } else {
    network.hidden = s1::place_nodes(recipe.values, seed, workers);
  }
  HiddenSpace& space = *network.hidden;
  space.connection.dimension = recipe.dimension;
  const s1::Expectation expectation(space, workers);
  space.connection = recipe.connection(expectation);

  const double expected = 2 * expectation.links(space.connection) / recipe.values.real("nodes");
  network.facts.erase("nodes");
  network.facts["mu"] = space.connection.mu;
  network.facts["kappa0"] = space.kappa0;
  network.facts["sampler"] = std::string(recipe.sampler == Sampler::linear ? "linear" : "pairs");
  network.facts["expected_mean_degree"] = expected;
  const double wanted = recipe.values.real("mean_degree");
  if (recipe.values.is("mu", "formula") && std::abs(expected / wanted - 1) > 0.1) {
    network.notes.push_back(
        fmt::format("at this size the formula for mu misses the mean degree of {:.4g} by more than "
                    "a tenth; a calibrated mu meets it",
                    wanted));
  }
  return network;
}

std::pair<Network, GraphHandle> place_and_link(const Values& values, const Seed& seed,
                                               const Backend& backend) {
  Recipe recipe(values);
  plan_for(recipe, backend);
  const Sampler sampler = recipe.sampler;
  Network network = place(std::move(recipe), seed, backend.workers);
  GraphHandle links = hold_links(*network.hidden, sampler, seed, backend);
  return {std::move(network), std::move(links)};
}

Network draw_s1(const Values& values, const Seed& seed, const Backend& backend) {
  auto [network, links] = place_and_link(values, seed, backend);
  network.graph = std::move(links).take(backend);
  return std::move(network);
}

HeldNetwork hold_s1(const Values& values, const Seed& seed, const Backend& backend) {
  return std::make_from_tuple<HeldNetwork>(place_and_link(values, seed, backend));
}

}  // namespace

HiddenSpace draw_hidden_space(const Values& values, const Seed& seed, const Workers& workers) {
  return *place(Recipe(values), seed, workers).hidden;
}

Model s1_model() {
  return {"s1",
          "Serrano-Krioukov-Boguna: scale-free and clustered, from a hidden geometry",
          s1_parameters(),
          [](const Values& values, const Backend& backend) {
            return plan_for(Recipe(values), backend);
          },
          draw_s1,
          {{"The S1 model",
            "M. Á. Serrano, D. Krioukov, M. Boguñá, Phys. Rev. Lett. 100, 078701 (2008). "
            "doi:10.1103/PhysRevLett.100.078701"},
           {"Its hyperbolic form",
            "D. Krioukov, F. Papadopoulos, M. Kitsak, A. Vahdat, M. Boguñá, Phys. Rev. E 82, "
            "036106 (2010). doi:10.1103/PhysRevE.82.036106"}},
          complete,
          hold_s1};
}

}  // namespace netfray
