# title: promptfoo results
# known by: results.results.0.provider
# known by: provider prompt.raw vars success
if .results then .results.results[] else . end
# A result's own id is new in each run, so no baseline could be paired by it.
| {id: (if .promptIdx then "\(.testIdx)/\(.promptIdx)" else .id end), result_id: .id,
   model: ((.provider.label | given) // .provider.id),
   input: (.prompt.raw | if decoded | chat then question else . end),
   # The row's own `error` is also set where an assertion failed.
   output: (if .response.error then null else .response.output | reply end),
   context: .vars.context, reference: (.vars | .reference // .expected // .expected_output // .ground_truth),
   data_policy: (.vars.data_policy // .testCase.metadata.data_policy),
   vars, metadata: .testCase.metadata, promptIdx}
