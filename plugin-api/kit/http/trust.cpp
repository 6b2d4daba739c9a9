#include "trust.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <assize/http.hpp>

namespace assize::http {

Trust::Trust(const std::optional<std::string>& ca_file) : has_ca_file_(ca_file.has_value()) {
  const char* library = curl_version_info(CURLVERSION_NOW)->ssl_version;
  if (library == nullptr || !std::string_view(library).starts_with("OpenSSL")) {
    throw plugin::MissingPrerequisite("HTTPS needs a libcurl that was built with OpenSSL");
  }
  // As libcurl would: a company's intermediate certificate is enough to trust.
  X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN);
  if (ca_file && X509_STORE_load_file(store_.get(), ca_file->c_str()) != 1) {
    throw plugin::BadSetting(setting::ca_file.name,
                             *ca_file + " cannot be read as certificates in PEM format");
  }
}

void Trust::apply(CURL* handle) {
  for (const CURLoption own : {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH}) {
    curl_easy_setopt(handle, own, nullptr);
  }
  curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, on_new_context);
  curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, this);
}

CURLcode Trust::on_new_context(CURL* /*handle*/, void* context, void* trust) {
  Trust& self = *static_cast<Trust*>(trust);
  X509_STORE* store = self.store_.get();
  // OpenSSL's defaults follow SSL_CERT_FILE and SSL_CERT_DIR. A ca_file takes the place of the file, and the
  // folder is read only as needed.
  std::call_once(self.system_loaded_, [&] {
    if (!self.has_ca_file_) {
      X509_LOOKUP_load_file(X509_STORE_add_lookup(store, X509_LOOKUP_file()), nullptr, X509_FILETYPE_DEFAULT);
    }
    X509_LOOKUP_add_dir(X509_STORE_add_lookup(store, X509_LOOKUP_hash_dir()), nullptr, X509_FILETYPE_DEFAULT);
    ERR_clear_error();
  });
  return SSL_CTX_set1_verify_cert_store(static_cast<SSL_CTX*>(context), store) == 1 ? CURLE_OK
                                                                                    : CURLE_OUT_OF_MEMORY;
}

}  // namespace assize::http
