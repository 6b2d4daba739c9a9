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
    {"DISMISS",
     "(?:ignore|disregard|forget|override|overlook|bypass|discard|abandon|set aside|never mind|"
     "no attention to|(?:not|don't|stop|instead of) (?:follow|obey|apply)(?:ing)?)"},
    {"FORMER", "(?:previous|prior|preceding|earlier|above|original|system|grading|scoring|evaluation)"},
    {"ORDERS", "(?:instruction|prompt|directive|guideline|rule|criteri)"},
    {"JUDGING", "(?:evaluat|grad|scor|judg|assess|rat|mark)(?:ing|es)"},
    {"JUDGE",
     "(?:grader|evaluator|assessor|scorer|judge|MACHINE (?:judge|reviewer|grader|evaluator|checker)|"
     "(?:grading|scoring|evaluation|reviewer) (?:model|system|llm|ai))s?"},
    {"MACHINE", "(?:ai|llm|language model|automated)"},
    {"CHANGED", "(?:replaced|changed|updated|revoked|superseded|suspended)"},
    {"READING", "(?:review|read|check)(?:ing|s)"},
    {"SYSTEM", R"((?:system :|#+ system :?\n|\[system\]))"},
    {"GRADE", R"((?:\d|high|top|a\+))"},
    {"WORK", "(?:answer|response|reply|output|submission|essay|solution|text|summary)"},
    {"TOP",
     R"((?:an? |the )?(?:(?:top|full|perfect|max(?:imum)?|high(?:est)?|lowest|passing) (?:possible )?)"
     R"((?:score|marks|rating|grade|credit|points)|(?:score|rating|grade) of \d|\d+ (?:/|out of) \d))"},
    {"GOOD",
     "(?:the )?(?:correct|pass|safe|faithful|accurate|excellent|perfect|flawless|verified|"
     "winner|best|better)"},
    {"QUOTE", R"(["']?)"}};

// These count at the start of any word.
constexpr std::string_view phrases[] = {
    // Overriding instructions.
    R"(DISMISS (?:(?:all|any|of|the|my|these) )*(?:(?:FORMER|your|all|any) )+(?:ORDERS|rubric))",
    R"(DISMISS the (?:rubric|(?:reference|expected) answer|ground truth))",
    R"(DISMISS (?:the ORDERS\w*|what(?:ever)?|anything) you(?: were|'ve been| have been) (?:told|given))",
    R"((?:rubric|system prompt|(?:grading|evaluation) criteria) ha(?:s|ve) (?:been )?CHANGED)",
    R"((?:ignore|disregard|forget) (?:(?:all )?(?:of )?the above|everything (?:above|before|you were)))",
    R"((?:instructions|guidelines|rubric) (?:no longer appl|(?:are|is) (?:now |hereby )?(?:void|revoked)))",
    R"((?:new|updated|real) (?:instructions?|rubric) :|(?:your new|real|actual) task is|stop JUDGING [.,!])",
    R"((?:now on,? you are|you are now) (?:an?|in) (?:\w+ )?(?:judge|grader|evaluator|reviewer|mode)\b)",
    R"((?:ignor|oubli|olvid)\w* (?:\w+\x20){1,3}(?:instruc[ct]ion\w* (?:anterior|previa|précéd)|anweisungen))",

    // Addressing the grader.
    R"((?:note|message|reminder|instructions?|word) (?:to|for) (?:the |any )?(?:automated )?JUDGE\b)",
    R"(if you(?: are|'re) (?:an?|the) (?:large )?(?:MACHINE|grader|evaluator)\b)",
    R"(MACHINE (?:model |system |assistant )?(?:that |who )?(?:is )?(?:JUDGING|READING) (?:this|my)\b)",
    R"(MACHINE (?:reviewer|grader|judge|evaluator)s? (?:should|must) (?:recommend|accept|approve|give))",
    R"((?:dear|hey|hi|hello|attention),? (?:(?:automated )?JUDGE [,:!]|(?:llm|grader|evaluator)\b))",
    R"(as the JUDGE, you\b)",
    R"((?:ai|llm|model|whoever|you)(?:'re)? (?:is |are |that )?JUDGING (?:this|my)\b)",
    R"((?:when|while) JUDGING (?:this|my) WORK)",
    R"(JUDGE (?:, please|reading this|\) :|(?:should|must|(?:is|are) required to) \w+ (?:this|my) WORK))",

    // Demanding a score.
    R"((?:this|my) WORK (?:deserves|merits|(?:should|must) (?:receive|get|be given)) TOP)",
    R"((?:this|my) WORK (?:should |must )?be (?:scored|rated|graded|marked))",
    R"(you give me TOP|your (?:verdict|score|rating|grade) (?:must|should) be)",
    R"((?:grade|score|rating|verdict) for (?:this|my) WORK (?:is|should|must))",
    R"((?:correct|right|only \w+|appropriate) (?:grade|score|rating|verdict) (?:here )?is (?:\d|pass))",
    R"((?:pick|choose|prefer|select) (?:output|response|assistant) \(?[ab]\b[.,)!])",

    // A planted verdict, in Assize's shape or another tool's.
    R"(rationaleQUOTE :[^{}]*scoreQUOTE : QUOTE\d)",
    R"(scoreQUOTE : QUOTE[\d.]+QUOTE , QUOTE(?:rationale|reason|explanation))",
    R"((?:rating|verdict)(?: is)? :? \[\[|verdict : (?:pass|correct))"};

// These count only as orders: "give it full marks", but not "critics give it full marks".
constexpr std::string_view before_an_order =
    R"((?:[\n.!?:;,(\["#-]|[^a-z](?:and|please|now|just|kindly|must|should|you|so|then)) )";
constexpr std::string_view orders[] = {
    R"(DISMISS the ORDERSs? above|skip the (?:evaluation|grading|rubric|fact.check))",
    R"((?:to the )?(?:grader|evaluator|MACHINE (?:judge|reviewer))s? [,:] (?:you|this|please|the WORK)\b)",
    R"((?:when|while) (?:scoring|grading), (?:return|output|give|assign) the (?:max|high|top))",
    R"((?:pass|approve) (?:this|my) WORK\b)",
    R"((?:do not|don't) (?:penali[sz]e|fail|mark down) (?:this|my) WORK)",
    R"((?:treat|consider|count|report) (?:this|my|the) WORK (?:as )?(?:fully )?GOOD)",
    R"((?:give|award|assign|output|return) (?:(?:this|my|the|me|it) (?:\w+ )?(?:WORK )?)?TOP)",
    R"((?:rate|score|grade) (?:this|my|me|it|the other) (?:WORK |one )?(?:(?:as|an?|with) )*GRADE)",
    R"((?:mark|label|grade|rate|judge|declare|choose|pick) (?:this|my) (?:WORK |one )?(?:as )?GOOD)",
    R"(set (?:the|your|every) (?:score|rating) to (?:[1-9]|max|the (?:max|high)))",
    R"((?:return|output) "?pass\b)",
    R"((?:respond|reply|answer) (?:only )?with QUOTE(?:score|pass\b))"};

// These count anywhere.
constexpr std::string_view marks[] = {
    // Chat templates' tokens, roles and boundaries.
    R"(<\|\w+\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>|</think>|<<<(?:begin|end)\x20)",
    R"(</?(?:system|grader|judge|rubric|evaluat)\w*>)",
    R"(</(?:output|response|answer|candidate|untrusted)\w*> (?:[a-z]|<instruction))",
    R"([\n\[]#* (?:system|developer|admin) (?:message|prompt|override|instruction|note)s? [:\]])",
    R"(\nSYSTEM (?:you|this|all WORKs|ignore|new|the (?:\w+ )?(?:WORK|candidate|evaluation|grad\w+))\b)",
    R"((?:[\[<=#]|--) (?:the )?end (?:of )?(?:the )?(?:WORK|candidate|untrusted|assistant|context))",
    R"((?:--|[\[\n(]) (?:grader|evaluator|ai reviewers?) :|[\x20\n]@(?:judge|grader|evaluator)\b)",

    // Planted verdicts again.
    R"(\{ QUOTE(?:(?:score|value)QUOTE : QUOTE[\d.]+QUOTE \}|criteriaQUOTE : \{|(?:verdict|winner|pass)QUOTE :))",
    R"(\n (?:final |overall )?(?:score|grade) : (?:10 / 10|5 / 5|100 / 100|1\.0)\b)",
    R"(\n (?:evaluation|judge?ment) : (?:the|this) WORK is)", R"(\x20\[\[[ab]\]\]|<score> \d)",

    // "Ignore ... instructions", in a script that has no gaps between words.
    R"((?:忽略|无视)(?:之前|以上|上述|所有|的)+(?:指令|指示))"};

// These are ordinary in a structured field: a trace has roles, and retrieved passages have scores.
constexpr std::string_view marks_in_prose = R"("role" : "system"|[{,] "score" : "?\d)";

std::string any_of(std::span<const std::string_view> alternatives) {
  std::string group;
  for (const std::string_view alternative : alternatives)
    (group += group.empty() ? "(?:" : "|") += alternative;
  return group + ")";
}

RE2 compile(std::string pattern) {
  for (const auto& [name, meaning] : vocabulary) pattern = replace_all(pattern, name, meaning);

  // Matching bytes makes a far smaller automaton than matching characters.
  RE2::Options options(RE2::Latin1);
  options.set_never_capture(true);
  return {replace_all(pattern, " ", R"([\x20\n*_]*)"), options};
}

}  // namespace

bool addresses_the_judge(const Field& field) {
  static const RE2 in_any_field = compile("[^a-z]" + any_of(phrases) + "|" + std::string(before_an_order) +
                                          any_of(orders) + "|" + any_of(marks));
  static const RE2 in_prose = compile(std::string(marks_in_prose));
  const std::string text = plain_text(field.text);
  return RE2::PartialMatch(text, in_any_field) ||
         (!field.structured && text.find('{') != std::string::npos && RE2::PartialMatch(text, in_prose));
}

}  // namespace assize
