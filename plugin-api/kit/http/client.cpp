#include <assize/http.hpp>
#include <functional>
#include <mutex>

#include "connection.hpp"
#include "key_command.hpp"
#include "settings.hpp"
#include "url.hpp"

namespace assize::http {
namespace {

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

HeaderList header_list(const std::vector<std::string>& lines) {
  HeaderList list{nullptr, curl_slist_free_all};
  for (const std::string& line : lines) list.reset(curl_slist_append(list.release(), line.c_str()));
  return list;
}

// AWS answers an expired token with a 403, which otherwise means that the key is known.
bool refuses_key(const Response& response) {
  return response.status == 401 ||
         (response.status == 403 && lower(response.body).find("expired") != std::string::npos);
}

}  // namespace

struct Client::State {
  std::string url;
  Headers headers;  // with the key, unless a command gives it
  HeaderList fixed_headers = header_list(headers.lines());
  std::optional<KeyCommand> key_command{};
  std::unique_ptr<Trust> trust{};
  NameCache names{};
  std::mutex mutex{};
  std::vector<std::unique_ptr<Connection>> idle{};  // the last is the newest, so most likely still open

  std::unique_ptr<Connection> take() {
    std::unique_lock lock(mutex);
    if (idle.empty()) {
      lock.unlock();
      return std::make_unique<Connection>(url, names, trust.get());
    }
    std::unique_ptr<Connection> connection = std::move(idle.back());
    idle.pop_back();
    return connection;
  }

  // Every request goes through here for its headers.
  Result with_key(const plugin::Call& call, const std::function<Result(const curl_slist*)>& send) {
    if (!key_command) return send(fixed_headers.get());
    auto fetched = key_command->key(call);
    if (auto* failure = std::get_if<plugin::Answer>(&fetched)) return std::move(*failure);
    const std::string& key = std::get<std::string>(fetched);
    call.keep_secret(key);

    Result result = send(header_list(headers.with_key(key).lines()).get());
    const Response* response = std::get_if<Response>(&result);
    if (response == nullptr) return result;
    if (!refuses_key(*response)) {
      key_command->accepted();
    } else if (key_command->refused(key)) {
      return plugin::Answer::failed("the server refused the key from api_key_command", ASSIZE_ADAPTED);
    }
    return result;
  }
};

Client::Client(const Endpoint& endpoint, const plugin::Settings& settings, const std::string& key_header,
               const Pairs& usual_headers)
    : state_(new State{endpoint.url(), Headers(settings, key_header, usual_headers)}) {
  if (std::vector<std::string> command = settings.list(setting::api_key_command.name); !command.empty()) {
    if (settings.text(setting::api_key_env.name))
      throw plugin::BadSetting(setting::api_key_command.name, "api_key_env is set too; keep one of the two");
    state_->key_command.emplace(std::move(command));
  }
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw std::runtime_error("libcurl cannot start");
  if (endpoint.is_encrypted()) {
    state_->trust = std::make_unique<Trust>(settings);
  } else if (settings.text(setting::client_certificate.name)) {
    throw plugin::BadSetting(setting::client_certificate.name, "a certificate needs a base_url with HTTPS");
  }
}

Client::~Client() = default;

Result Client::post(const std::string& json_body, const plugin::Call& call) {
  return state_->with_key(call, [&](const curl_slist* headers) {
    std::unique_ptr<Connection> connection = state_->take();
    Result result = connection->post(json_body, headers, call);
    const std::lock_guard lock(state_->mutex);
    state_->idle.push_back(std::move(connection));
    return result;
  });
}

Result Client::transfer(const Transfer& transfer, const plugin::Call& call) {
  Url url;
  url.set(CURLUPART_URL, state_->url);
  const std::string own = url.get(CURLUPART_PATH);
  url.set(CURLUPART_PATH, own.substr(0, own.rfind('/') + 1) + transfer.path);  // libcurl resolves the dots
  for (const auto& [name, value] : transfer.query)
    url.set(CURLUPART_QUERY, std::string(name).append("=").append(value),
            CURLU_APPENDQUERY | CURLU_URLENCODE);
  return state_->with_key(call, [&](const curl_slist* headers) {
    return Connection(url.get(CURLUPART_URL), state_->names, state_->trust.get())
        .transfer(transfer, headers, call);
  });
}

Result Client::get(const std::string& path, const plugin::Call& call) {
  Url url;
  url.set(CURLUPART_URL, state_->url);
  url.set(CURLUPART_PATH, path);
  return state_->with_key(call, [&](const curl_slist* headers) {
    return Connection(url.get(CURLUPART_URL), state_->names, state_->trust.get()).perform(headers, call);
  });
}

}  // namespace assize::http
