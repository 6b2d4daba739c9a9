# title: OpenTelemetry traces
# known by: resourceSpans
# each trace: trace_case
def plain:
  def pairs: reduce .[] as $pair ({}; .[$pair.key | tostring] = ($pair.value | plain));
  if .stringValue then .stringValue
  elif .arrayValue then .arrayValue.values // [] | map(plain)
  elif .kvlistValue then .kvlistValue.values // [] | pairs
  else [.[]?][0] end;

.resourceSpans[] | .scopeSpans[]? | .spans[]?
| {trace: .traceId, id: .spanId, root: (.parentSpanId | given | not), name,
   start: .startTimeUnixNano, "end": .endTimeUnixNano,
   failed: (.status.code == 2 or .status.code == "STATUS_CODE_ERROR"),
   attributes: ({kvlistValue: {values: ([.events[]? | .attributes[]? | select(.key | startswith("gen_ai."))] + .attributes)}} | plain)}
