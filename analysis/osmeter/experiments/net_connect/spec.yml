title: Connection setup and teardown
section: network
position: 130
method_version: 1
method: >-
  Setup is the connect() call, which returns once the server's kernel has answered. Teardown begins
  after the server has accepted the connection: the client closes its side, and the clock runs until
  the server's own close has arrived. The local close() alone, which waits for nothing, is timed on
  other connections. Connections are made one at a time, and a round's figure is their median.
evidence: >-
  The client's kernel must count an active open, and the server's a passive open, for each
  connection. One failed connection fails the series. Their number is capped, and those waiting to
  expire must hold less than half of the ports, beyond which connect() has to search for one.
finding: the kernel at each end counted every connection, and ports never ran short
needs: [peer]
skipped_without: {server: {path: remote}, second_port: {path: remote}}
metrics:
  net.setup: {title: Connection setup, unit: ns, margin: 0.25}
  net.teardown: {title: Connection teardown, unit: ns, margin: 0.25}
  net.close: {title: Local close alone, unit: ns, margin: 0.25, label: "Local close alone, {path}"}
headline:
  - metric: net.setup
    params: {path: loopback}
    label: Connection setup, loopback
    names: [connection setup loopback, connection setup local, setup loopback, setup local,
            tcp setup loopback, connect loopback, connection overhead setup loopback]
  - metric: net.setup
    params: {path: remote}
    label: Connection setup, remote
    names: [connection setup remote, setup remote, tcp setup remote, connect remote,
            connection overhead setup remote]
  - metric: net.teardown
    params: {path: loopback}
    label: Connection teardown, loopback
    names: [connection teardown loopback, connection teardown local, teardown loopback,
            teardown local, tear down loopback, tcp teardown loopback,
            connection overhead teardown loopback]
  - metric: net.teardown
    params: {path: remote}
    label: Connection teardown, remote
    names: [connection teardown remote, teardown remote, tear down remote, tcp teardown remote,
            connection overhead teardown remote]
bounds:
  - {metric: net.setup, by: cycles, amount: 500}
  - {metric: net.teardown, by: cycles, amount: 300}
  # The smallest frame takes 84 bytes on the wire, each way.
  - {metric: net.setup, params: {path: remote}, by: link_speed, amount: 168}
  - {metric: net.teardown, params: {path: remote}, by: link_speed, amount: 168}
tolerances:
  time_wait: 0.5
settable:
  - {key: connections, least: 5, most: 2000}
medians:
  - {metric: net.setup, value: setup_ns}
  - {metric: net.teardown, value: teardown_ns}
profiles:
  smoke:
    seconds: 0.3
    series:
      - {path: &paths [loopback, remote], connections: 30, ms: 20, often: 1}
  quick:
    seconds: 0.3
    visit_seconds: 1.5
    series:
      - &visited {path: *paths, connections: 40, ms: 20, often: 1}
  full:
    seconds: 0.3
    visit_seconds: 3
    series:
      - *visited
elsewhere:
  windows:
    method: >-
      The calls are Winsock's. GetTcpStatisticsEx counts the connections opened, and nothing counts the
      ports in use.
  macos:
    method: >-
      The two ends cannot be pinned. The only evidence is the peer's count of the connections that it
      accepted.
