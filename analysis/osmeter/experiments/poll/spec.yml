title: Select, poll and epoll
suite: os
section: cpu
position: 340
method_version: 1
method: >-
  One call asks, without waiting, which of some Unix stream sockets can be read. Either all of them
  can, or one. select's figure includes copying its set, which it overwrites. epoll is
  level-triggered, and the sockets are added to it beforehand. A round's figure is its median batch.
evidence: >-
  Every call must count as many ready sockets as were sent a byte, and a last call must name exactly
  those sockets.
finding: every call found exactly the sockets that were ready
metrics:
  poll: {title: Asking which sockets are ready, unit: ns, label: "{call} on {fds} descriptors, {ready} ready"}
rows:
  - metric: poll
    params: [call, fds, ready]
    evidence:
      - {counter: wrong_counts, times: 0, otherwise: calls counted another number of ready sockets than was prepared}
      - {counter: wrong_descriptors, times: 0, otherwise: the ready set is not the one prepared}
headline:
  - {metric: poll, params: {call: select, fds: 100, ready: all}, label: "Select, 100 descriptors", names: [select]}
  - {metric: poll, params: {call: poll, fds: 100, ready: all}, label: "Poll, 100 descriptors", names: [poll]}
  - {metric: poll, params: {call: epoll, fds: 100, ready: all}, label: "Epoll, 100 descriptors", names: [epoll, epoll_wait]}
bounds:
  - {metric: poll, by: cycles, amount: 20}
settable:
  - {key: fds, most: 1000000}
profiles:
  smoke:
    seconds: 0.05
    series: [{call: &calls [select, poll, epoll], fds: 10, ready: [all, one], ms: 1}]
  quick:
    seconds: 1.3
    visit_seconds: 2
    series:
      - &visited {call: *calls, fds: 100, ready: all, ms: 4, often: 1}
      - {call: *calls, fds: [10, 1000], ready: all, ms: 4}
      - {call: *calls, fds: [10, 100, 1000], ready: one, ms: 3, per_pass: 2}
  full:
    seconds: 15
    visit_seconds: 5
    series:
      - *visited
      - {call: *calls, fds: [1, 10, 30, 250, 500, 1000], ready: all, ms: 25}
      - {call: *calls, fds: [10, 100, 1000], ready: one, ms: 25}
      - {call: [poll, epoll], fds: 10000, ready: [all, one], ms: 25}
