title: UDP round trip time
suite: os
section: network
position: 230
method_version: 1
method: >-
  One datagram is sent and its echo awaited, back to back, with blocking calls on connected sockets.
  Each round trip is timed alone, and a round's figures are the median and the 99th percentile. On
  loopback the process that echoes has a second CPU, so the figure includes two wake-ups. A datagram
  that is not back within 250 ms is lost, and is counted but not timed.
evidence: >-
  Each datagram is numbered, and every reply must match it byte for byte. The peer must have echoed
  as many as came back, and no more than 1% may be lost. On loopback, sockperf times datagrams of
  the same size between the same CPUs.
finding: every reply matched its datagram, and next to none was lost
needs: [peer, udp]
skipped_without:
  server: {path: remote}
  server_udp: {path: remote}
metrics:
  net.rtt: {title: Round trip, unit: ns, margin: 0.25}
  net.rtt.p99: {title: "Round trip, 99th percentile", unit: ns, margin: 0.25}
rows:
  - &median
    metric: net.rtt
    params: [path, bytes]
    fixed: {proto: udp}
    value: median_ns
    evidence:
      - counter: matching_replies
        claim: replies
        otherwise: some replies were not the message that was sent
      - {counter: replies, claim: sent, otherwise: datagrams were lost}
      - {counter: echoed, claim: replies, relation: at least, otherwise: the peer did not send them}
    crosscheck: {tool: sockperf, figure: median_ns}
  - {<<: *median, metric: net.rtt.p99, value: p99_ns, crosscheck: null}
headline:
  - metric: net.rtt
    params: {path: loopback, proto: udp, bytes: 56}
    label: UDP round trip, loopback
    names: [udp latency loopback]
  - metric: net.rtt
    params: {path: remote, proto: udp, bytes: 56}
    label: UDP round trip, remote
    names: [udp latency remote]
bounds:
  - {metric: net.rtt, by: cycles, amount: 300}
  # The smallest frame takes 84 bytes on the wire, each way.
  - {metric: net.rtt, params: {path: remote}, by: link_speed, amount: 168}
tolerances:
  replies: 0.01
  sockperf: 0.25
settable:
  - {key: bytes, least: 16, most: 65000}
profiles:
  smoke:
    seconds: 0.1
    series: [{path: &paths [loopback, remote], bytes: 56, ms: 5}]
  quick:
    seconds: 1
    visit_seconds: 1.5
    series:
      - &visited {path: *paths, bytes: 56, ms: 8, often: 1}
      - {path: *paths, bytes: [256, 1KiB], ms: 8}
  full:
    seconds: 48
    visit_seconds: 6
    series:
      - *visited
      - {path: *paths, bytes: [256, 1KiB, 4KiB, 16KiB], ms: 60}
      # It takes nearly four seconds, whatever it is asked for.
      - {tool: sockperf, path: loopback, bytes: 56, ms: 100}
