#pragma once

// Small jobs fill a GPU only together. So each runs as plain code on a thread of its own, and a
// call to the GPU waits until all the others have made theirs or ended. Calls of a kind then go as
// one.

#include <functional>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "netfray/backend.hpp"

namespace netfray {

using BackendTask = std::function<void(std::size_t, const Backend&)>;

/// Each member of a batch has a thread. Some millions of nodes and edges fill any card.
inline constexpr Count kMostBatchMembers = 256;
inline constexpr Count kMostBatchItems = 1 << 23;

/// Calls task(i, backend) for each i below count, with back ends whose calls share launches. Where
/// the caller is a member of a batch, the tasks take its place there.
void run_as_batch(const Backend& backend, std::size_t count, const BackendTask& task);

/// The same for any number of tasks, each on a graph of so many nodes plus edges: on the CPU's
/// threads, or in batches that fill the GPU.
void side_by_side(const Backend& backend, std::size_t count, Count items, const BackendTask& task);

/// The workers for a loop that calls the back end, of which a member of a batch has one.
inline Workers one_call_at_a_time(const Backend& backend) {
  return backend.member != nullptr ? Workers(1) : backend.workers;
}

/// The time that a member of a batch has spent waiting for the others, or on their work.
double seconds_for_others(const Backend& backend);

struct BatchedCall {
  std::pair<std::type_index, std::string> kind;
  double size = 0;
  std::function<void(std::span<BatchedCall* const>)> serve{};
  bool served = false;
  std::exception_ptr error{};
  double own_seconds = 0;  ///< its share of the serving
};

/// Returns once the call has been served, along with others of its kind, by the `serve` of one.
void wait_until_served(const Backend& backend, BatchedCall& call);

/// The answer to one question, where serve(questions) gives a vector of answers to any number.
/// Questions go together if they come from the same place in the code and have the same `variant`.
/// `size` is roughly in proportion to the question's cost.
template <class Question, class Serve>
auto batched(const Backend& backend, Question question, double size, Serve serve,
             std::string variant = {}) {
  using Answers = decltype(serve(std::span<const Question>()));
  struct Call : BatchedCall {
    Question asked;
    Answers::value_type answer{};
  };
  Call call{{{typeid(Call), std::move(variant)}, size}, std::move(question)};
  call.serve = [&](std::span<BatchedCall* const> calls) {
    std::vector<Question> questions;
    for (BatchedCall* each : calls) questions.push_back(static_cast<Call*>(each)->asked);
    Answers answers = serve(std::span<const Question>(questions));
    for (std::size_t i = 0; i < calls.size(); ++i)
      static_cast<Call*>(calls[i])->answer = std::move(answers[i]);
  };
  wait_until_served(backend, call);
  return std::move(call.answer);
}

}  // namespace netfray
