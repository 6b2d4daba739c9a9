#pragma once

#include <curl/curl.h>
#include <memory>
#include <string>

namespace assize::http {

// An address as libcurl reads it, so that what is checked is what is connected to.
class Url {
 public:
  bool set(CURLUPart part, const std::string& text, unsigned flags = 0) {
    return text.find('\0') == std::string::npos &&
           curl_url_set(url_.get(), part, text.c_str(), flags) == CURLUE_OK;
  }

  // Empty if it has no such part.
  std::string get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, flags);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return text != nullptr ? text : "";
  }

  CURLU* handle() const { return url_.get(); }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

}  // namespace assize::http
