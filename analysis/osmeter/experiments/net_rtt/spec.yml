title: Round trip time
section: network
position: 110
method_version: 1
method: >-
  One message is sent and its echo awaited, back to back, and each round trip is timed alone. A
  round's figures are the median and the 99th percentile. TCP has TCP_NODELAY at both ends and
  blocking calls, and is echoed by a process; on loopback that process has a second CPU, so the
  figure includes two wake-ups. ICMP is echoed by the kernel, with no process to wake, which is why
  it is quicker than TCP.
evidence: >-
  Each message is numbered, and every reply must match it byte for byte. For TCP, the kernel's count
  of bytes received must agree. ping -U times ICMP from user space to user space on the same CPU,
  with the same size and pace, by turns with our own echoes; its mean is compared with our mean.
finding: every reply matched its message, byte for byte
needs: [peer]
skipped_without:
  server: {path: remote}
  icmp: {proto: icmp}
  server_icmp: {path: remote, proto: icmp}
metrics:
  net.rtt:
    title: Round trip
    unit: ns
    margin: 0.25
    label: "Round trip, {proto}, {path}, {bytes}"
    checked_as: {ping: mean at ping's pace}
  net.rtt.p99:
    title: "Round trip, 99th percentile"
    unit: ns
    margin: 0.25
    label: "99th percentile, {proto}, {path}, {bytes}"
    checked_as: {ping: mean at ping's pace}
headline:
  - metric: net.rtt
    params: {path: loopback, proto: tcp, bytes: 56}
    label: TCP round trip, loopback
    names: [round trip loopback, round trip time loopback, rtt loopback, tcp rtt loopback,
            round trip local, round trip time local, rtt local, rtt localhost, tcp latency loopback]
  - metric: net.rtt
    params: {path: remote, proto: tcp, bytes: 56}
    label: TCP round trip, remote
    names: [round trip remote, round trip time remote, rtt remote, tcp rtt remote, rtt lan,
            tcp latency remote]
  - metric: net.rtt
    params: {path: loopback, proto: icmp, bytes: 56}
    label: Ping, loopback
    names: [ping loopback, ping local, ping localhost, icmp loopback, icmp round trip loopback,
            ping rtt loopback]
  - metric: net.rtt
    params: {path: remote, proto: icmp, bytes: 56}
    label: Ping, remote
    names: [ping remote, ping lan, icmp remote, icmp round trip remote, ping rtt remote]
bounds:
  - {metric: net.rtt, by: cycles, amount: 300}
  # The smallest frame takes 84 bytes on the wire, each way.
  - {metric: net.rtt, params: {path: remote}, by: link_speed, amount: 168}
tolerances:
  ping: 0.25
  lost_replies: 0.01
settable:
  - {key: bytes, when: {proto: tcp}, most: 1MiB}
  - {key: bytes, when: {proto: icmp}, least: 16, most: 65000}
medians:
  - {metric: net.rtt, value: median_ns}
profiles:
  smoke:
    seconds: 0.5
    series:
      - {path: &paths [loopback, remote], proto: [tcp, icmp], bytes: 56, ms: 10}
      - {tool: ping, path: *paths, proto: icmp, bytes: 56, ms: 10}
  quick:
    seconds: 2
    visit_seconds: 3
    series:
      - &visited {path: *paths, proto: [tcp, icmp], bytes: 56, ms: 8, often: 1}
      - {path: *paths, proto: tcp, bytes: [1KiB, 16KiB], ms: 8}
      - {tool: ping, path: *paths, proto: icmp, bytes: 56, ms: 8, pairs: 3}
  full:
    seconds: 18
    visit_seconds: 12
    series:
      - *visited
      - {path: *paths, proto: tcp, bytes: [1, 256, 1KiB, 4KiB, 16KiB, 64KiB], ms: 60}
      - {path: *paths, proto: icmp, bytes: 1KiB, ms: 60}
      - {tool: ping, path: *paths, proto: icmp, bytes: 56, ms: 25, pairs: 7}
elsewhere:
  windows:
    method: >-
      TCP goes through Winsock, with the bytes counted by SIO_TCP_INFO. ICMP goes through
      IcmpSendEcho2Ex, whose own work is part of the time.
    notes:
      by IcmpSendEcho2Ex: {proto: icmp}
  macos:
    method: >-
      The two ends cannot be pinned. TCP_CONNECTION_INFO counts the bytes. A round times only 20 ICMP
      echoes and then waits, since macOS limits how many it answers.
