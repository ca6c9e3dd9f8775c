title: File cache size
section: files
position: 140
method_version: 2
method: >-
  The working set is the start of one large file. It grows by eight sizes to each doubling, and at
  each size a random sample of its blocks is read again, with readahead off. A read is slow if it
  takes five times the sample's lower quartile. The search runs once; each round then repeats one
  size just below the knee and one just above. The cache's size is the size above, less the share of
  it whose reads were slow, so it comes from timing alone. One byte of each sampled block that is
  cached is read beforehand, since a hypervisor can make a first touch as slow as a disk. The full
  profile finds the machine's cache. Where the memory is large, a memory hog process holds all of
  it but a window of a few GiB, each pass searches that window, and the hog's resident bytes are
  added back. The shorter profiles leave the machine's memory alone: they search under a memory limit of
  their own, which checks the method against a known answer and says nothing about the machine.
evidence: >-
  The disk must be idle below the knee and be read above it, the slow reads must be those that went
  to the disk, and each block must hold what was written. The kernel's own count of the file's
  cached pages must agree with the size, and takes no part in finding it. The hog must be in RAM
  after each sample, and a search under a limit must find that limit.
finding: >-
  the disk was idle below the knee and busy above it, and the kernel's count of cached pages agreed
needs: [data_dir]
alone: true
skipped_without: {disk: {}, memory_limit: {scope: limit}}
metrics:
  file.cache.read: {title: File re-read per 4 KiB block, unit: ns, margin: 0.25}
  file.cache.size:
    title: File cache size
    label: Size found by the {check} check, within {limit}
    unit: B
    better: higher
headline:
  - metric: file.cache.size
    label: File cache size
    names: [file cache, file cache size, size of file cache, page cache, buffer cache]
bounds:
  - {metric: file.cache.size, by: memory_size}
tolerances:
  slow_reads: 0.10
  device_bytes_below_knee: 0.02
  device_bytes_above_knee: 0.03
  cached_bytes: 0.10
  hog_resident_bytes: 0.02
  memory_limit: 0.10
settable:
  - {key: limit, when: {scope: limit}, least: 32MiB, most: 256GiB, step: 1MiB}
one_series: true
profiles:
  smoke:
    seconds: 0.8
    series:
      - {scope: limit, limit: 64MiB, ms: 20}
  quick:
    seconds: 3
    series:
      - {scope: limit, limit: 128MiB, ms: 60, per_pass: 2}
  full:
    seconds: 120
    series:
      # plan.py widens the window on a large machine. No pass begins that would end after total_s.
      # The limit is for a disk that cannot take the file, or not within write_s.
      - {scope: whole, window: 2GiB, limit: 512MiB, ms: 300,
         write_s: 100, fill_s: 100, total_s: 270, limit_s: 900}
elsewhere:
  windows:
    method: >-
      There is no memory limit and no memory hog, so the file is larger than the memory. The evidence is
      that the volume is read above the knee.
  macos:
    method: >-
      There is no memory limit and no memory hog, so the file is larger than the memory. mincore counts
      the cached pages, and proc_pid_rusage the bytes read from the disk.
