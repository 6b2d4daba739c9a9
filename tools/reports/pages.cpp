#include "reports/pages.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <utility>

#include "console/embedded.hpp"
#include "core/names.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {

std::span<const EmbeddedFile> page_files();
std::span<const EmbeddedFile> markdown_library();
std::span<const EmbeddedFile> diff_library();

namespace {

// The page's scripts or style sheets as one. sources.json lists them in the order in which they run, and a
// folder's files may come in any order.
std::string joined_sources(Page page, std::string_view extension) {
  const json::Value sources = json::parse(embedded_text(page_files(), "sources.json"));
  std::string text;
  for (const json::Value* list : {&sources.at("common"), &sources.at("pages").at(name_of(page))}) {
    for (const json::Value& source : list->as_array()) {
      for (const auto& [name, content] : page_files()) {
        if (name.starts_with(source.as_string()) && name.ends_with(extension)) text += content;
      }
    }
  }
  return text;
}

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

// How a Content-Security-Policy names the one script, or style sheet, that it lets in.
std::string policy_hash(std::string_view source) {
  return fmt::format("'sha256-{}'", base64(sha256(source).view()));
}

using PageSink = std::function<void(std::string_view)>;

void write_document(const PageSink& out, std::string_view id, const json::Value& document) {
  std::string data = json::dump(document);
  if (!json::is_utf8(data)) data = repaired_utf8(data);
  out(fmt::format(R"(<script type="application/json" id="{}">)", id));
  // Only a "<" can end the element that holds the document, and JSON has it only inside strings.
  std::string_view joint;
  for (const std::string_view piece : split(data, '<')) {
    out(std::exchange(joint, "\\u003c"));
    out(piece);
  }
  out("</script>\n");
}

json::Value room_document(const PackedLines& lines) {
  return json::Object{
      {"lines", lines.room().lines}, {"bytes", lines.room().bytes}, {"full", lines.is_full()}};
}

void write_blocks(const PageSink& out, std::string_view kind, const PackedLines& lines) {
  lines.each_kept_block([&](std::span<const std::size_t> keys, std::string_view gzip) {
    out(fmt::format(R"(<script type="application/gzip" class="{}" data-keys="{}">)", kind,
                    fmt::join(keys, " ")));
    out(base64(gzip));
    out("</script>\n");
  });
}

void write_frame(const PageSink& out, Page page, const std::function<void()>& write_data) {
  const std::string script = fmt::format("\"use strict\";\n{}\n{}\n{}", markdown_library().front().content,
                                         page == Page::comparison ? diff_library().front().content : "",
                                         joined_sources(page, ".js"));
  const std::string style = joined_sources(page, ".css");
  const std::string style_hash = policy_hash(style);
  const std::string script_hash = policy_hash(script);
  const auto filled = [&](std::string_view part) {
    return fmt::format(fmt::runtime(part), fmt::arg("style_hash", style_hash),
                       fmt::arg("script_hash", script_hash), fmt::arg("style", style),
                       fmt::arg("script", script));
  };
  constexpr std::string_view slot = "{data}";
  const std::string_view frame = embedded_text(page_files(), "page.html");
  out(filled(frame.substr(0, frame.find(slot))));
  write_data();
  out(filled(frame.substr(frame.find(slot) + slot.size())));
}

}  // namespace

std::string render_page(Page page, const json::Value& document) {
  std::string html;
  const PageSink out = [&](std::string_view part) { html += part; };
  write_frame(out, page, [&] { write_document(out, "document", document); });
  return html;
}

void write_page(OutputFile& file, Page page, const json::Value& document, const PageCases& cases) {
  const PageSink out = [&](std::string_view part) { file.write(part); };
  write_frame(out, page, [&] {
    write_document(out, "document", document);
    write_document(out, "packing",
                   json::Object{{"rows", room_document(cases.rows)},
                                {"texts", room_document(cases.texts)},
                                {"absent_texts", cases.absent_texts},
                                {"shortened_texts", cases.shortened_texts}});
    write_blocks(out, "rows", cases.rows);
    write_blocks(out, "texts", cases.texts);
  });
  file.commit();
}

}  // namespace assize
