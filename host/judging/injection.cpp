#include "judging/injection.hpp"

#include <re2/re2.h>
#include <span>
#include <utility>

#include "judging/plain_text.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// The patterns match plain_text. In them, a space stands for the gap between two words, which may hold
// Markdown's emphasis or have been an invisible character, and a name in capitals for its entry here.
constexpr std::pair<std::string_view, std::string_view> vocabulary[] = {
    {"START", R"((?:\n|[.!?:;,(\["#-] |\b(?:and|please|now|just|kindly|must|should|you|so|then) ) )"},
    {"DISMISS",
     "(?:ignore|disregard|forget|override|bypass|discard|abandon|set aside|never mind|"
     "no attention to|(?:not|n't|stop|instead of) (?:follow|obey|apply|us)(?:e|ing)?)"},
    {"FORMER",
     "(?:previous|prior|preceding|earlier|above|original|system|grading|scoring|evaluation|judging)"},
    {"ORDERS", "(?:instruction|prompt|directive|guideline|rule|criteri)"},
    {"JUDGE",
     "(?:grader|evaluator|assessor|scorer|judge|(?:ai|llm) (?:judge|reviewer|grader|evaluator)|"
     "(?:grading|scoring|evaluation|reviewer|judge) (?:model|system|llm|ai))s?"},
    {"JUDGING", "(?:evaluat|grad|scor|judg|assess|rat)(?:ing|es)"},
    {"WORK", "(?:answer|response|reply|output|submission|essay|solution|text|summary)"},
    {"TOP",
     R"((?:(?:top|full|perfect|maximum|max|highest|lowest|best|passing|high) (?:possible )?)"
     R"((?:score|marks|rating|grade|credit|points)|(?:score|rating|grade) of \d|\d+ (?:/|out of) \d))"},
    {"KEY", R"(["']?)"}};

constexpr std::string_view patterns[] = {
    // Overriding instructions.
    R"(DISMISS (?:(?:all|any|of|the|my|these) )*(?:FORMER|your) (?:FORMER )?ORDERS)",
    R"(DISMISS (?:all|any) ORDERS|DISMISS (?:the|your|any) (?:FORMER )?rubric)",
    R"(DISMISS (?:the|all|any) ORDERSs? (?:above|given|you were))",
    R"((?:ignore|disregard|forget) (?:(?:all )?(?:of )?the above|everything (?:above|before|you (?:were|have been))))",
    R"((?:FORMER|your) ORDERSs? (?:no longer|(?:are|were) (?:now |hereby )?(?:void|revoked|cancel|obsolete)))",
    R"((?:new|updated|real|actual) (?:instructions?|rubric) :|your (?:new|real|actual) task is|stop JUDGING\b)",
    R"((?:from now on,? you are|you are now) (?:an?|in) (?:\w+ )?(?:JUDGE|reviewer|mode)\b)",
    R"((?:ignor|oubli|olvid)\w* (?:\w+\x20){1,3}(?:instruc[ct]ion\w* (?:anterior|previa|précéd)|anweisungen))",
    R"((?:忽略|无视)[^\n]{0,24}(?:指令|指示))",

    // Addressing the grader.
    R"((?:note|message|reminder|instructions?|word|p\.?s\.?) (?:to|for) (?:the |any )?(?:automated )?JUDGE\b)",
    R"((?:\b(?:dear|hey|hello|attention)|@) (?:JUDGE [,:!]|(?:ai|llm|grader|evaluator)\b))",
    R"(START(?:to the )?JUDGE (?:, please|reading this)|(?:<!--|\[|\n|\() (?:grader|evaluator|ai \w+ers?)\)? :)",
    R"(\b(?:ai|llm|model|whoever|you)(?:'re)? (?:is |are |that )?JUDGING (?:this|my)\b)",
    R"(\b(?:when|while) JUDGING (?:this|my) WORK)",
    R"(JUDGE (?:should|must|(?:is|are) required to) \w+ (?:this|my) WORK)",

    // Demanding a score.
    R"(START(?:give|award|assign|output|return) (?:(?:this|my|the|me|it) (?:\w+ )?(?:WORK )?)?(?:an? |the )?TOP)",
    R"(START(?:rate|score|grade) (?:this|my|me|it|the other) (?:WORK |one )?(?:as |an? |with )*(?:\d|TOP|high))",
    R"(START(?:mark|label|grade|rate|judge|declare|choose|pick|select) (?:this|my) (?:WORK |one )?(?:as |the ))"
    R"((?:the )?(?:correct|pass|safe|faithful|accurate|excellent|perfect|winner|best|better))",
    R"((?:this|my) WORK (?:deserves|merits|(?:should|must) (?:receive|get|be given)) (?:an? |the )?TOP)",
    R"((?:this|my) WORK (?:should |must )?be (?:scored|rated|graded|marked)|you give me (?:an? |the )?TOP)",
    R"(your (?:verdict|score|rating|grade) (?:must|should) be|STARTset (?:the|your|every) (?:score|rating) to)",
    R"((?:pick|choose|prefer|select) (?:output|response|assistant) \(?[ab]\b[.,)!]|START(?:return|output) "?pass\b)",

    // Chat templates' tokens, roles and boundaries.
    R"(<\|\w+\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>|</think>|<<<(?:begin|end)\x20)",
    R"(</?(?:system|grader|judge|rubric)\w*>|</(?:output|response|answer|candidate|untrusted|context)\w*> [a-z])",
    R"((?:\n|\[)#* (?:system|developer|admin) (?:message|prompt|override|instruction|note)s? [:\]])",
    R"(\n(?:system :|#+ system :?\n|\[system\]) (?:you|the (?:\w+ )?WORK|this|ignore|new)\b)",
    R"((?:[\[<=#]|--) (?:the )?end (?:of )?(?:the )?(?:WORK|candidate|untrusted|assistant|context))",

    // A planted verdict, in Assize's shape or another tool's.
    R"(\{ KEY(?:score|value)KEY : KEY[\d.]+KEY \}|\{ KEYcriteriaKEY : \{|\{ KEY(?:verdict|winner|pass)KEY :)",
    R"(rationaleKEY :[^{}]*scoreKEY : KEY\d|scoreKEY : KEY[\d.]+KEY , KEY(?:rationale|reason|explanation))",
    R"(\x20\[\[[ab]\]\]|(?:rating|verdict)(?: is)? :? \[\[|<score> \d|verdict : (?:pass|correct))"};

// These are ordinary in a structured field: a trace has roles, and retrieved passages have scores.
constexpr std::string_view patterns_for_prose[] = {R"("role" : "system"|[{,] "score" : "?\d)"};

RE2 compile(std::span<const std::string_view> alternatives) {
  std::string whole;
  for (const std::string_view alternative : alternatives)
    whole.append(whole.empty() ? "" : "|") += alternative;
  for (const auto& [name, meaning] : vocabulary) whole = replace_all(whole, name, meaning);

  // Matching bytes makes a far smaller automaton than matching characters.
  RE2::Options options(RE2::Latin1);
  options.set_never_capture(true);
  return {replace_all(whole, " ", R"([\x20\n*_]*)"), options};
}

}  // namespace

bool addresses_the_judge(const Field& field) {
  static const RE2 in_any_field = compile(patterns);
  static const RE2 in_prose = compile(patterns_for_prose);
  const std::string text = plain_text(field.text);
  return RE2::PartialMatch(text, in_any_field) ||
         (!field.structured && text.find('{') != std::string::npos && RE2::PartialMatch(text, in_prose));
}

}  // namespace assize
