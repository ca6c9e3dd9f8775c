title: TCP bandwidth
section: network
position: 120
method_version: 2
method: >-
  One TCP stream is written and read in calls of one payload each, with the kernel's default buffers
  and congestion control. Up is from the client to the server. The receiver lets slow start pass,
  then counts the bytes that it reads in a window of its own timing, of ten round trips or more. With
  batched reads it sleeps until a whole payload has arrived, which spares the sender most wake-ups.
  The peak is the direction and way of reading with the highest median at 1 MiB. On loopback
  the two ends have a CPU each.
evidence: >-
  The bytes read must equal the bytes written, and the receiving kernel's count. Few segments may be
  lost and sent again, and the figure may not exceed the link's speed. iperf3 sends one stream with the same
  payload between the same CPUs and addresses, by turns with ours, and its receiver's figure is
  compared.
finding: >-
  all that was sent arrived, by the receiving kernel's count too, with few segments sent again
needs: [peer]
skipped_without:
  server: {path: remote}
  second_port: {path: remote, tool: iperf3}
  server_iperf3: {path: remote, tool: iperf3}
metrics:
  net.bandwidth:
    title: TCP bandwidth
    unit: B/s
    better: higher
    margin: 0.25
    label: "TCP stream, {path}, {direction}, in writes of {payload}"
  net.bandwidth.peak:
    title: Peak TCP bandwidth
    unit: B/s
    better: higher
    margin: 0.25
    of_several_series: true
    checked_as: {iperf3: stream with plain reads}
headline:
  - metric: net.bandwidth.peak
    params: {path: loopback}
    label: Peak bandwidth, loopback
    names: [peak bandwidth loopback, peak bandwidth local, bandwidth loopback, tcp bandwidth loopback,
            network bandwidth loopback, network bandwidth local, throughput loopback,
            bandwidth localhost]
  - metric: net.bandwidth.peak
    params: {path: remote}
    label: Peak bandwidth, remote
    names: [peak bandwidth remote, bandwidth remote, tcp bandwidth remote, network bandwidth remote,
            throughput remote, bandwidth lan]
bounds:
  - {metric: net.bandwidth.peak, by: cycles, amount: 64}
  - {metric: net.bandwidth, params: {path: remote}, by: link_speed}
  - {metric: net.bandwidth.peak, params: {path: remote}, by: link_speed}
tolerances:
  iperf3: 0.25
  retransmits: 0.02
settable:
  - {key: payload, most: 1MiB}
medians:
  - {metric: net.bandwidth, params: {path: loopback, direction: up, payload: 131072},
     label: "TCP in writes of 128 KiB, loopback", value: window_bytes, per: window_ns, times: 1.0e+9}
  - {metric: net.bandwidth, params: {path: remote, direction: up, payload: 131072},
     label: "TCP in writes of 128 KiB, remote", value: window_bytes, per: window_ns, times: 1.0e+9}
profiles:
  smoke:
    seconds: 1.5
    series:
      - {path: &paths [loopback, remote], direction: [up, down], payload: 128KiB, ms: 20}
      - {tool: iperf3, path: *paths, direction: up, payload: 128KiB, ms: 20}
  quick:
    seconds: 10
    visit_seconds: 7
    series:
      - {path: *paths, direction: up, payload: [512, 8KiB, 128KiB], ms: 20, per_pass: 2}
      - &plain {path: *paths, direction: [up, down], payload: 1MiB, ms: 30, often: 1}
      - &batched {path: *paths, direction: up, payload: 1MiB, reads: batched, ms: 30, often: 1}
      - {tool: iperf3, path: *paths, direction: up, payload: 1MiB, ms: 50, visits: 18}
  full:
    seconds: 100
    visit_seconds: 35
    series:
      - {path: *paths, direction: [up, down], payload: {from: 512, to: 64KiB}, ms: 50}
      - {path: *paths, direction: [up, down], payload: {from: 128KiB, to: 512KiB}, ms: 150}
      - *plain
      - *batched
      - {path: *paths, direction: down, payload: 1MiB, reads: batched, ms: 150}
      - {tool: iperf3, path: *paths, direction: [up, down], payload: 1MiB, ms: 70, visits: 8}
      - {tool: iperf3, path: *paths, direction: up, payload: 128KiB, ms: 50, pairs: 4}
elsewhere:
  windows:
    method: >-
      The stream goes through Winsock, with no batched reads. SIO_TCP_INFO counts the bytes received and
      sent again.
  macos:
    method: >-
      The two ends cannot be pinned, and there are no batched reads. TCP_CONNECTION_INFO counts the
      bytes received and the packets sent again.
