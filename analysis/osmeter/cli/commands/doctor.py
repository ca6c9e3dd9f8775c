"""`osmeter doctor`."""

from osmeter.cli import run_options as options


def command(
    inventory: options.Inventory = None,
    profile: options.Profile = None,
    only: options.Only = None,
    out: options.Out = None,
    data_dir: options.DataDir = None,
    assignments: options.Assignments = None,
    verbose: options.Verbose = False,
) -> None:
    """List what would stop a run, what it would change and how long it takes. Changes nothing."""
    from osmeter.run.launch import RunRequest, doctor

    variables, files = options.split_assignments(assignments or [])
    request = RunRequest(
        inventory,
        profile,
        only or (),
        out,
        data_dir,
        extra_vars=variables,
        variable_files=files,
        verbose=verbose,
    )
    outcome = doctor(request)
    options.finish(outcome.exit_status, outcome.message)
