title: What it measures
section: cpu            # cpu, memory, network or files
position: 75            # its place in a pass and in the report
method_version: 1       # raise it when figures stop being comparable
method: One paragraph, for the report.
evidence: What shows that the event happened.
metrics:
  my.metric: {title: My metric, unit: ns, margin: 0.10}
headline:               # optional; these params must be in quick and full
  - {metric: my.metric, params: {key: value}, label: My row, names: [what people call it]}
                        # a row may have a margin of its own
profiles:               # a list or a sweep stands for every combination
  smoke: {seconds: 0.1, series: [{key: value, ms: 1}]}
  quick: {seconds: 1, series: [{key: [value, other], ms: 40}]}
  full: {seconds: 5, series: [{key: [value, other], ms: 200}]}
