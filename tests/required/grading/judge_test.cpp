#include "catch.hpp"
#include "scripted_judge.hpp"

using namespace assize;

TEST_CASE("a judge's lane keeps to its plugin's concurrency, and its calls are counted and priced") {
  scripted::Time time;
  PluginDescription plugin = scripted::model_plugin();
  plugin.max_concurrency = 2;
  scripted::Model model(
      time, [](const Request&) { return scripted::reply("text"); },
      {.name = "main", .adapter = "scripted", .prices = Prices{.input = 1000, .output = 2000}}, plugin);
  Lane& lane = *model.judge.lane();
  const auto ask = [&]() -> Task<CallResult> {
    Request request;
    Lane::Call call(lane, request, 0, false);
    co_return co_await call;
  };
  CHECK(std::get<RawReply>(scripted::finish(ask(), {&lane})).text == "text");
  CHECK(lane.concurrency() == 2);
  CHECK(model.judge.facts().calls == 1);
  CHECK(model.judge.facts().cost == Approx(1.1));
}
