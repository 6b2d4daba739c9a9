/* A plugin as it was written against the first header, of which plugin.h here is a copy. Never edit either:
 * they stand for plugins that were built once and will not be built again.
 *
 * It reports what it finds at each place in the host's tables, so that a field that has moved is noticed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"

#ifndef CLAIMED_ABI
#define CLAIMED_ABI ASSIZE_ABI_VERSION
#endif

static const assize_setting settings[] = {
    {"model", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES, "Given back as the served model"},
    {"words", ASSIZE_SETTING_LIST, 0, "The last is quoted in each rationale"}};

static struct {
  char model[32];
  char word[32];
} given;

static void* open_judge(const assize_opening* opening) {
  for (size_t i = 0; i < opening->value_count; ++i) {
    const assize_value* value = &opening->values[i];
    snprintf(strcmp(value->name, "model") == 0 ? given.model : given.word, sizeof given.word, "%s",
             value->items[value->item_count - 1].data);
  }
  if (given.model[0] && !opening->extension("none")) return &given;
  opening->decline(opening, ASSIZE_BAD_SETTING, "model", "the frozen plugin needs a model");
  return NULL;
}

static void judge_case(void* judge, const assize_call* call) {
  (void)judge;
  const assize_case* subject = call->subject;
  const assize_criterion* criterion = &subject->criteria[subject->criterion_count - 1];
  const bool sound =
      call->messages[0].role == ASSIZE_ROLE_SYSTEM &&
      call->messages[call->message_count - 1].role == ASSIZE_ROLE_USER && call->reply_schema.data[0] == '{' &&
      strstr(subject->rubric.data, criterion->name.data) && subject->output_b.kind == ASSIZE_FIELD_ABSENT &&
      subject->context.kind == ASSIZE_FIELD_JSON && call->seconds_left(call) > 1 && !call->cancelled(call);
  char reply[512];
  snprintf(reply, sizeof reply,
           "{\"criteria\": {\"%s\": {\"rationale\": \"%s %s %s %s %s %s\", \"score\": %g}}}",
           criterion->name.data, given.word, subject->id.data, subject->metric.data,
           subject->input.content.data, subject->output.content.data, subject->reference.content.data,
           (criterion->lowest + criterion->highest) / 2);
  const assize_answer answer = {.size = sizeof answer,
                                .outcome = sound ? ASSIZE_REPLIED : ASSIZE_FAILED,
                                .hint = ASSIZE_FINAL,
                                .text = {reply, strlen(reply)},
                                .served_model = {given.model, strlen(given.model)},
                                .input_tokens = 700,
                                .cached_tokens = 50,
                                .output_tokens = 3};
  call->answer(call, &answer);
}

static void close_judge(void* judge) { (void)judge; }

const assize_plugin assize_plugin_entry = {
    .size = sizeof(assize_plugin),
    .abi_version = CLAIMED_ABI,
    .name = "frozen",
    .version = "1.0",
    .summary = "Built against the first header",
    .revision = 1,
    .flags = ASSIZE_WANTS_MESSAGES | ASSIZE_WANTS_CASE | ASSIZE_SYNTHETIC,
    .settings = settings,
    .setting_count = 2,
    .open = open_judge,
    .judge = judge_case,
    .close = close_judge,
};
