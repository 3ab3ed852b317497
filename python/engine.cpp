// netfray._engine: the library's entry points, for the package beside this file.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <system_error>
#include <utility>

#include "netfray/metrics.hpp"
#include "netfray/netfray.hpp"
#include "netfray/outputs.hpp"
#include "netfray/report.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

constexpr std::chrono::milliseconds kTick(100);

// Names from a file need not be UTF-8.
nb::object text(std::string_view bytes) {
  PyObject* decoded = PyUnicode_DecodeUTF8(bytes.data(), bytes.size(), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::list texts(const List& items) {
  nb::list list;
  for (const std::string& item : items) list.append(text(item));
  return list;
}

nb::object value_of(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return nb::int_(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return nb::float_(*real);
  if (const auto* words = std::get_if<std::string>(&cell)) return text(*words);
  return nb::none();
}

nb::dict columns_of(const Table& table) {
  nb::dict columns;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    nb::list column;
    for (const Table::Row& row : table.rows) column.append(value_of(row[c]));
    columns[text(table.columns[c])] = column;
  }
  return columns;
}

// Python runs signal handlers only between its own steps. So the work gets a thread of its own,
// which never touches Python, while the caller's wakes now and then to see to Ctrl-C and to call
// watch(messages, fraction done).
void supervise(const Config& config, const nb::callable& watch,
               const std::function<void(RunOptions&)>& work) {
  std::mutex mutex;
  List messages;
  double done = 0;
  RunOptions options{.workers = workers_for(config)};
  options.notify = [&](const std::string& message) {
    const std::scoped_lock lock(mutex);
    messages.push_back(message);
  };
  options.progress = [&](double fraction) {
    const std::scoped_lock lock(mutex);
    done = fraction;
  };
  const auto take_messages = [&] {
    const std::scoped_lock lock(mutex);
    return std::pair(std::exchange(messages, {}), done);
  };

  std::future<void> task = std::async(std::launch::async, work, std::ref(options));
  const auto wait = [&] {
    const nb::gil_scoped_release released;
    return task.wait_for(kTick) == std::future_status::ready;
  };
  try {
    for (bool finished = false; !finished;) {
      finished = wait();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const auto [told, fraction] = take_messages();
      watch(texts(told), fraction);
    }
  } catch (...) {
    options.workers->stop();
    const nb::gil_scoped_release released;
    task.wait();
    throw;
  }
  task.get();
}

void set_network(Config& config, std::size_t entry, List names, const Array<Node>& ends,
                 const std::optional<Array<double>>& weights,
                 const std::map<std::string, std::variant<bool, std::string, List>>& options,
                 Listing listing, const std::map<std::string, Attribute>& attributes,
                 bool as_subject) {
  const nb::gil_scoped_release released;
  Values reading;
  for (const auto& [key, value] : options)
    std::visit([&](const auto& given) { reading[key] = given; }, value);
  std::vector<Edge> edges(ends.size() / 2);
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = {ends(2 * i), ends(2 * i + 1)};
  std::vector<double> values;
  if (weights) values.assign(weights->data(), weights->data() + weights->size());
  NetworkEntry& home = config.networks.at(entry);
  (as_subject ? home.subjects.emplace_back() : home.network) = std::make_shared<const Network>(
      make_network(std::move(names), std::move(edges), std::move(values), reading, listing,
                   {attributes.begin(), attributes.end()}));
}

nb::tuple run(const Config& config, const std::optional<Path>& out, const nb::callable& watch) {
  Results results;
  std::optional<Path> report;
  supervise(config, watch, [&](RunOptions& options) {
    options.out = out;
    results = run_experiment(config, options);
    if (out && resolve(setting_parameters(), config.settings).flag("report"))
      report = write_report(*out, {*options.workers, options.notify});
  });
  nb::dict tables;
  for (const auto& [name, table] : results.tables) tables[text(name)] = columns_of(table);
  nb::dict files;
  for (const auto& [name, content] : results.files) files[text(name)] = text(content);
  return nb::make_tuple(tables, files, text(results.manifest), report);
}

nb::tuple draw(const Config& config, const std::optional<Path>& out,
               const std::optional<Path>& coordinates_out, const nb::callable& watch) {
  Network network;
  supervise(config, watch, [&](RunOptions& options) {
    check_generated_outputs(config, out, coordinates_out);
    network = generate(config, options);
    std::ranges::for_each(network.notes, options.notify);
    if (coordinates_out) write_coordinates(network, *coordinates_out);
    if (out) write_network(network, *out);
  });
  const std::vector<Edge>& edges = network.graph.edges;
  const std::vector<double>& weights = network.graph.weights;
  return nb::make_tuple(network.graph.nodes, texts(network.names),
                        nb::bytes(edges.data(), edges.size() * sizeof(Edge)),
                        nb::bytes(weights.data(), weights.size() * sizeof(double)),
                        text(to_json(network.facts)));
}

const Network& network_in(const Config& config) {
  const std::shared_ptr<const Network>& network = config.networks.at(0).network;
  if (!network) throw std::invalid_argument("the config has no network in memory");
  return *network;
}

template <class Ask>
auto ask_of_nodes(const Config& config, const nb::callable& watch, Ask ask) {
  decltype(ask(Settings{})) answers;
  supervise(config, watch, [&](RunOptions& options) {
    answers = ask({.backend = resolve(setting_parameters(), config.settings).text("backend"),
                   .run = options});
  });
  return answers;
}

std::vector<double> betweenness_of(const Config& config, const nb::callable& watch) {
  return ask_of_nodes(config, watch, [&](const Settings& settings) {
    return node_scores(network_in(config), "betweenness", settings);
  });
}

nb::list triangles_of(const Config& config, const nb::callable& watch) {
  const auto ask = [&](const Settings& settings) {
    return node_triangles(network_in(config), settings);
  };
  nb::list nodes;
  for (const auto [count, clustering] : ask_of_nodes(config, watch, ask))
    nodes.append(nb::make_tuple(count, clustering));
  return nodes;
}

std::vector<std::string_view> keys(std::string_view section) {
  if (section == "metrics") return names_of(metrics());
  const std::span<const Parameter> parameters = section == "settings"  ? setting_parameters()
                                                : section == "network" ? network_parameters()
                                                : section == "reading"
                                                    ? read_parameters()
                                                    : analysis_parameters(section);
  std::vector<std::string_view> list;
  for (const Parameter& parameter : parameters) list.push_back(parameter.key);
  return list;
}

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), text(error.what()).ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), text(error.what())).ptr());
  }
}

void define(nb::module_& module) {
  using nb::arg;
  nb::set_leak_warnings(false);  // a traceback that is kept until exit holds a Config

  PyObject* input_error = PyErr_NewExceptionWithDoc(
      "netfray.InputError", "A network, config or argument is wrong. The message says how.",
      PyExc_ValueError, nullptr);
  module.attr("InputError") = nb::handle(input_error);
  nb::register_exception_translator(translate, input_error);
  module.attr("__version__") = text(version());

  nb::enum_<Listing>(module, "Listing")
      .value("PLAIN", Listing::plain)
      .value("EDGES", Listing::edges)
      .value("ARCS", Listing::arcs)
      .value("MATRIX", Listing::matrix)
      .value("FULL_MATRIX", Listing::full_matrix);
  nb::class_<Config>(module, "Config")
      .def("set_network", set_network, arg("entry"), arg("names"), arg("ends"),
           arg("weights").none(), arg("options"), arg("listing"), arg("attributes") = nb::dict(),
           arg("as_subject") = false)
      .def("override", [](Config& config, const Config& other) {
        for (const auto& [key, value] : other.settings) config.settings[key] = value;
      });
  module.def("parse_config", parse_config)
      .def("read_config", read_config)
      .def("run", run, arg("config"), arg("out").none(), arg("watch"))
      .def("generate", draw, arg("config"), arg("out").none(), arg("coordinates_out").none(),
           arg("watch"))
      .def("betweenness", betweenness_of)
      .def("triangles", triangles_of)
      .def("keys", keys)
      .def("refuse_unknown",
           [](std::string_view what, std::string_view name,
              const std::vector<std::string_view>& known) { refuse_unknown(what, name, known); })
      .def("csv_field", csv_field)
      .def("unguarded", unguarded);
}

}  // namespace
}  // namespace netfray

NB_MODULE(_engine, module) {  // NOLINT(performance-unnecessary-value-param)
  netfray::define(module);
}
