title: Remote file read time
section: files
position: 160
method_version: 2
method: >-
  The client reads 4 KiB blocks with O_DIRECT over NFS, each block once, and a round's figure is
  total time over count. O_DIRECT does not reach the server, so before each round the server either
  evicts the file from its own cache (cold) or reads all of it (warm). A cold random walk takes one
  block from every third page of the server's, so that no read brings in another's. The network
  penalty is the cold remote time less the time of the same reads made on the server itself, through
  its cache and with its readahead, as the NFS server makes them. An existing mount may be
  measured in place of NFS, warm only, since nothing can empty that server's cache.
evidence: >-
  The client's kernel must count one READ request for each block, and each block must hold what was
  written. When cold, none of the file may be in the server's cache beforehand and the server's disk
  must deliver the bytes; when warm, all of it must be there. fio reads the same file over the same
  mount.
finding: each block took one request to the server, whose cache was as cold or warm as claimed
needs: [data_dir, peer, nfs]
skipped_without: {mount: {}, cold_server: {server_cache: cold}}
metrics:
  file.read:
    title: File read per block
    unit: ns
    margin: 0.25
    label: "File read, {where}, {order}, {size}, {server_cache} server"
  file.penalty:
    title: Network penalty per block
    unit: ns
    margin: 0.25
    label: "Network penalty, {order}"
    checked_as: {fio: whole remote read}
headline:
  - metric: file.read
    params: {where: remote, order: sequential, size: 67108864, server_cache: cold}
    label: Remote read, sequential
    names: [remote file read, remote read, remote sequential read, nfs read, nfs sequential read]
  - metric: file.read
    params: {where: remote, order: random, size: 67108864, server_cache: cold}
    label: Remote read, random
    names: [remote random read, remote random file read, nfs random read]
  - metric: file.read
    params: {where: remote, order: random, size: 67108864, server_cache: warm}
    label: Remote read, server's cache
    names: [remote cached read, remote warm read, nfs cached read, smb read]
bounds:
  - {metric: file.read, params: {where: remote}, by: cycles, amount: 1000}
  - {metric: file.read, params: {where: remote}, by: link_speed, amount: 4096}
  - {metric: file.read, params: {order: random, server_cache: cold}, by: rotation}
tolerances:
  read_requests: 0.02
  context_switches: 0.5
  server_cached_bytes: 0.02
  server_device_bytes: 0.02
  fio: 0.25
settable:
  - {key: size, least: 1MiB, most: 1TiB, step: 1MiB}
  - {key: block, least: 4KiB, most: 1MiB, step: 4KiB, at_most_of: {size: 0.125}, default: 4KiB}
  - {key: server_cache, choices: [cold, warm]}
medians:
  - {metric: file.read, value: elapsed_ns, per: count}
profiles:
  smoke:
    seconds: 1.5
    series:
      - {where: remote, order: &orders [sequential, random], size: 64MiB, server_cache: [cold, warm], ms: 50}
      - {where: server, order: *orders, size: 64MiB, server_cache: cold, ms: 50}
      - {tool: fio, where: remote, order: random, size: 64MiB, server_cache: warm, ms: 50}
  quick:
    seconds: 16
    visit_seconds: 10
    series:
      - &cold {where: remote, order: *orders, size: 64MiB, server_cache: cold, ms: 40, often: 1}
      - &warm {where: remote, order: random, size: 64MiB, server_cache: warm, ms: 40, often: 1}
      - {where: remote, order: sequential, size: 64MiB, server_cache: warm, ms: 40}
      - {where: server, order: *orders, size: 64MiB, server_cache: cold, ms: 40}
      - {tool: fio, where: remote, order: *orders, size: 64MiB, server_cache: cold, ms: 40}
      - {tool: fio, where: remote, order: random, size: 64MiB, server_cache: warm, ms: 40}
  full:
    seconds: 60
    visit_seconds: 40
    series:
      - *cold
      - *warm
      - {where: remote, order: sequential, size: 64MiB, server_cache: warm, ms: 300}
      - {where: remote, order: *orders, size: [4MiB, 16MiB, 256MiB, 1GiB], server_cache: cold, ms: 200}
      - {where: remote, order: *orders, size: [4MiB, 16MiB, 256MiB], server_cache: warm, ms: 100}
      - {where: server, order: *orders, size: 64MiB, server_cache: cold, ms: 40}
      - {tool: fio, where: remote, order: *orders, size: 64MiB, server_cache: cold, ms: 80, pairs: 2}
      - {tool: fio, where: remote, order: random, size: 64MiB, server_cache: warm, ms: 80, pairs: 2}
elsewhere:
  windows:
    method: >-
      The file is opened with FILE_FLAG_NO_BUFFERING. Nothing counts the client's requests.
  macos:
    method: >-
      The file is evicted, then read with F_NOCACHE and no readahead. Nothing counts the client's
      requests, so the evidence is that each read gave up the CPU.
