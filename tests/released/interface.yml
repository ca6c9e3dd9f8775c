# What the first release offered, read from its code and docs. Add to it; never change or remove.
commands:
  osmeter: --version --install-completion --show-completion
  osmeter build: --arch --out -o --builder
  osmeter compare: --json --html --all --clock --only --host-a --host-b
  osmeter doctor: --inventory -i --profile --only --out --data-dir --extra-vars -e --verbose -v
  osmeter history: --json --html --accepted --accept --reason
  osmeter init: ''
  osmeter inspect: --json --clock
  osmeter nightly: --inventory -i --profile --only --out --data-dir --publish --accepted --strict
    --extra-vars -e --verbose -v
  osmeter pack: --output -o --redact
  osmeter report: --format --notes --out -o
  osmeter reproduce: --inventory -i --only --out --data-dir --dry-run --host --json --html --all --extra-vars
    -e --verbose -v
  osmeter restore: --inventory -i --out --force --extra-vars -e --verbose -v
  osmeter run: --inventory -i --profile --only --out --data-dir --resume --strict --seed --extra-vars
    -e --verbose -v
  osmeter show: --all
  osmeter verify: --repair
bench_commands:
  list: ''
  peer: --listen --port --client --deadline --set
  plan: --out --set
  run: --rounds --out --set
  version: ''
make_targets: # with the variables that each takes
  help: ''
  run: PROFILE INVENTORY
  setup: ''
  setup-dev: ''
  build: ''
  test: ''
  lint: ''
  slow-test: ''
  sanitize: ''
  fuzz: SECONDS TARGETS
  lab-up: ''
  lab-down: ''
  lab-test: ''
  check-nix: ''
  bench: ONLY LMBENCH BUNDLES TURNS
  lock: ''
  clean: ''
python_commands: # python -m NAME, and what its --help names
  lab.namespaces: --clients --servers --ipv6 --mbits
  lab.vm: up down save
  lab.repeatability: BUNDLE
  lab.history_scale: bundle --repeats
python_commands_without_help: lab.fixture lab.fuzz.one lab.history_rule
files: run-all.yml inventory scripts/packages.sh docs/examples/workflows/nightly.yml
profiles: smoke quick full
environment: CC OSMETER_BUILDER OSMETER_LOCK XDG_CACHE_HOME
variables:
  osmeter_profile: full
  osmeter_only: syscall,timer
  osmeter_seed: 7
  osmeter_cache_limit: 512MiB
  osmeter_grace_seconds: 60
  osmeter_reboot_timeout_s: 900
  osmeter_base_port: 6000
  osmeter_kernel_args: mitigations=off
  osmeter_results_dir: out
  osmeter_builder: make
  osmeter_data_dir: /srv/data
  osmeter_remote_dir: /mnt/share
  osmeter_address: 192.0.2.1
  osmeter_peer: beta
  osmeter_resume: 'yes'
  osmeter_force: true
  osmeter_tune: false
  osmeter_reboot: 'no'
  osmeter_keep_tuned: true
  osmeter_smt_off: true
  osmeter_realtime: true
experiments:
  clock:
    keys: clock ms limit_s per_pass
    metrics: {clock.rate: Hz}
    headlines: [clock.rate clock=core]
  timer:
    keys: clock ms limit_s per_pass
    metrics: {timer.read: ns, timer.resolution: ns}
    headlines: [timer.read clock=counter]
  loop:
    keys: opt ms limit_s per_pass
    metrics: {loop.iteration: ns}
    headlines: [loop.iteration opt=O2]
  call:
    keys: args opt bytes ms limit_s per_pass
    metrics: {call.args: ns, call.per_arg: ns, call.struct: ns}
    headlines: [call.args args=0;opt=O2, call.per_arg opt=O2]
  syscall:
    keys: call state tool pairs loops ms limit_s per_pass
    metrics: {syscall: ns}
    headlines: [syscall call=getppid;state=warm]
  task:
    keys: kind tool pairs runs ms limit_s per_pass
    metrics: {task.create: ns}
    headlines: [task.create kind=process;until=started, task.create kind=thread;until=started,
      task.create kind=exec;until=started]
  switch:
    keys: kind method partner tool pairs loops ms limit_s per_pass
    metrics: {context_switch: ns, switch.round_trip: ns}
    headlines: [context_switch kind=process;method=pipe, context_switch kind=thread;method=pipe]
  memory_latency:
    keys: size pattern pages stride span warm_ms ms limit_s per_pass
    metrics: {memory.latency: ns, memory.level.latency: ns, memory.level.size: B}
    headlines: [memory.level.latency level=L1, memory.level.latency level=L2, memory.level.latency
        level=L3, memory.level.latency level=RAM]
  core_latency:
    keys: first second ms limit_s per_pass
    metrics: {core.latency: ns}
    headlines: []
  memory_bandwidth:
    keys: op kernel streams threads laps size stride tool test ms limit_s per_pass
    metrics: {memory.bandwidth: B/s, memory.bandwidth.peak: B/s}
    headlines: [memory.bandwidth.peak op=read;threads=1, memory.bandwidth.peak op=write;threads=1,
      memory.bandwidth.peak op=copy;threads=1]
  page_fault:
    keys: kind size ms tool limit_s per_pass
    metrics: {page_fault: ns, page_fault.per_byte: ns}
    headlines: [page_fault kind=major, page_fault kind=minor]
  net_rtt:
    keys: path proto bytes tool pairs ms limit_s per_pass
    metrics: {net.rtt: ns, net.rtt.p99: ns}
    headlines: [net.rtt bytes=56;path=loopback;proto=tcp, net.rtt bytes=56;path=remote;proto=tcp,
      net.rtt bytes=56;path=loopback;proto=icmp, net.rtt bytes=56;path=remote;proto=icmp]
  net_bandwidth:
    keys: path direction payload ms reads tool pairs limit_s per_pass
    metrics: {net.bandwidth: B/s, net.bandwidth.peak: B/s}
    headlines: [net.bandwidth.peak path=loopback, net.bandwidth.peak path=remote]
  net_connect:
    keys: path connections ms limit_s per_pass
    metrics: {net.setup: ns, net.teardown: ns, net.close: ns}
    headlines: [net.setup path=loopback, net.setup path=remote, net.teardown path=loopback, net.teardown
        path=remote]
  file_cache:
    keys: scope limit ms write_s limit_s per_pass
    metrics: {file.cache.read: ns, file.cache.size: B}
    headlines: [file.cache.size]
  file_read:
    keys: order size ms tool limit_s per_pass
    metrics: {file.read: ns}
    headlines: [file.read order=sequential;size=268435456;where=local, file.read order=random;size=268435456;where=local]
  remote_read:
    keys: where server_cache order size ms tool limit_s per_pass
    metrics: {file.read: ns, file.penalty: ns}
    headlines: [file.read order=sequential;server_cache=cold;size=67108864;where=remote, file.read
        order=random;server_cache=cold;size=67108864;where=remote, file.read order=random;server_cache=warm;size=67108864;where=remote]
  contention:
    keys: readers files order size ms tool limit_s per_pass
    metrics: {file.contention: ns}
    headlines: [file.contention files=separate;order=sequential;readers=4, file.contention files=separate;order=random;readers=4]
columns:
  summary.csv: host,metric,params,unit,value,low,high,mean,sd,rounds,cycles,headline,status,note
  rounds.csv: host,metric,params,pass,round,value
  checks.csv: host,metric,params,kind,against,ours,theirs,ratio,tolerance,verdict,note
json:
  inspect table.csv: [counts, notes, rows, rows.high, rows.host, rows.low, rows.metric, rows.params,
    rows.remarks, rows.spread, rows.text, rows.unit, rows.value, rows.where, source, unused, unused.reason,
    unused.text, unused.where]
  inspect ping.txt: [counts.loss, counts.received, counts.sent]
  compare BUNDLE BUNDLE: [a, a.core_hz, a.host, a.kind, a.name, b, b.core_hz, b.host, b.kind,
    b.name, counts, counts.headline, counts.headline.differs, counts.headline.inconclusive, counts.headline.not
      comparable, counts.headline.ratio only, counts.headline.reproduced, counts.other, counts.other.differs,
    counts.other.inconclusive, counts.other.not comparable, counts.other.ratio only, counts.other.reproduced,
    differences, notes, rows, rows.a, rows.a_cycles, rows.b, rows.b_cycles, rows.difference, rows.difference.high,
    rows.difference.low, rows.difference.margin, rows.difference.value, rows.explained_by, rows.headline,
    rows.high, rows.hint, rows.label, rows.low, rows.margin, rows.metric, rows.params, rows.ratio,
    rows.reason, rows.unit, rows.verdict, unused]
  compare BUNDLE table.csv: [unused.reason, unused.side, unused.text, unused.where]
  history nights: [alerts, alerts.baseline, alerts.baseline_nights, alerts.changes, alerts.host,
    alerts.label, alerts.limit, alerts.metric, alerts.note, alerts.params, alerts.profile, alerts.ratio,
    alerts.since, alerts.since.bundle, alerts.since.started, alerts.smallest_change, alerts.state,
    alerts.unit, alerts.value, broken_runs, broken_runs.bundle, broken_runs.host, broken_runs.profile,
    broken_runs.reason, broken_runs.started, change_points, change_points.after, change_points.before,
    change_points.bundle, change_points.changes, change_points.host, change_points.label, change_points.metric,
    change_points.params, change_points.profile, change_points.ratio, change_points.started, change_points.unit,
    configurations, configurations.accepted, configurations.cache_limit_bytes, configurations.current,
    configurations.first, configurations.first.bundle, configurations.first.started, configurations.host,
    configurations.last, configurations.last.bundle, configurations.last.started, configurations.nights,
    configurations.profile, configurations.server, configurations.tuned, left_out, machine_changes,
    rows, rows.baseline, rows.baseline_nights, rows.changes, rows.host, rows.label, rows.limit,
    rows.metric, rows.note, rows.params, rows.profile, rows.ratio, rows.since, rows.since.bundle,
    rows.since.started, rows.smallest_change, rows.state, rows.unit, rows.value, warnings]
# Those that the docs name, and those of the two experiments that they give as models.
imports: # with their parameters
  osmeter.bundle.machine:
    Machine: ''
  osmeter.derive.evidence:
    expect: figure against claimed counted relation tolerance otherwise
    attest: figure against holds ours theirs tolerance otherwise miss remark
    unavailable: figure against reason
  osmeter.derive.figure:
    Figure: ''
    figure_of: series metric params value
  osmeter.derive.measured:
    Measured: ''
    Sample: ''
    Series: ''
    Measured.ours: wanted
    Measured.tool: name wanted
    Series.pick: keys
    Sample.output: ''
  osmeter.derive.crosscheck:
    crosscheck: figure tool read tolerance ours
  osmeter.derive.paired:
    crosscheck_in_pairs: figure tool read tolerance beside ours
  osmeter.params:
    Params: ''
  osmeter.readers.perf:
    read: text
  osmeter.readers.refusal:
    Refused: ''
  osmeter.catalog.spec:
    Spec: ''
  osmeter.report.costs:
    BLOCK_BYTES: ''
    LINE_BYTES: ''
    system_call: known
    context_switch: known
    ram_access: known
    core_bandwidth: known
    memory_rate: known op
    memory_bus: known
    is_rotating: known
    disk_read: known order
    direct_read: known order
    link_rate: known
    wire_time: known size_bytes
    link_delay: known
  osmeter.report.charts.axis:
    Axis: title unit log
  osmeter.report.charts.curves:
    Curves: results name caption param x y
    Curves.add: label rows predict
  osmeter.report.charts.dots:
    Dots: results name caption x
    Dots.add: label rows
  osmeter.report.charts.default:
    Chart: ''
    grouped: rows key
    named: rows key
  osmeter.report.prediction:
    Known: ''
    Known.cycles: count what
    Known.measured: metric params
    Prediction: hardware software
  osmeter.report.results:
    Results.row: metric params
    Results.rows: metric params
    Unknown: ''
  osmeter.report.wording:
    against: one other of_other
    quote: row
    ratio_text: top bottom scale digits
c_names: # from harness/bench.h
  experiment_register command_register experiments commands experiment_named EXPERIMENT COMMAND
  memo_set memo_get shared_state_map skip fail fail_errno blame_io_errors_on bad_usage CHECK CHECK_ERROR_NUMBER
  check_error_number allocate formatted list_append fork_child wait_for wait_for_success SELF_COMMAND
  self_command execute read_exactly write_exactly random_next random_below random_for_round round_random
  random_order sample_count sample_real sample_text sample_emit sample_begin sample_series sample_round
  sample_emit_problem series_add series_add_all series_text series_text_or series_number series_number_or
  series_number_in series_duration_or series_is SERIES_CHOICE series_choice series_budget_ns parse_number
  settings Body monotonic_ns clock_overhead_ns calibrate time_body time_against quantile core_clock_hz
  tool_find tool_require tool_require_perf TOOL_RUN tool_run Measure measure_by_turns measuring_cpus_settle
  measuring_cpu_count measuring_cpu pin_to allow_all_measuring_cpus use_planned_priority use_ordinary_priority
  current_cpu OPAQUE KEEP CLOBBER_MEMORY usage_now usage_of_thread usage_of_children usage_between
  usage_since sample_usage
