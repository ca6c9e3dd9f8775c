title: Reading zeros
section: files
position: 999
method_version: 1
method: Reads /dev/zero.
evidence: dd does the same.
metrics:
  zeros.rate: {title: Reading zeros, unit: B/s, better: higher}
tolerances: {dd: 0.5}
profiles:
  smoke: &budget {seconds: 0.1, series: [{ms: 1}, {tool: dd}]}
  quick: *budget
  full: *budget
