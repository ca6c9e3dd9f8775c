"""Lists the host's problems and what provisioning would change. Changes nothing."""

from dataclasses import asdict

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.osmeter_host.checks import preflight, survey_network
from ansible.module_utils.osmeter_host.describe.disk import describe_disk
from ansible.module_utils.osmeter_host.describe.memory import describe_memory
from ansible.module_utils.osmeter_host.host import Host
from ansible.module_utils.osmeter_host.missing import find_missing
from ansible.module_utils.osmeter_host.request import Request


def main() -> None:
    module = AnsibleModule(
        argument_spec={"request": {"type": "dict", "required": True}},
        supports_check_mode=True,
    )
    request = Request.from_variable(module.params["request"])
    problems, changes = preflight(Host(), request)
    module.exit_json(
        problems=[asdict(problem) for problem in problems],
        planned_changes=changes,
        missing=find_missing(Host(), request),
        memory=describe_memory(Host()),
        disk=describe_disk(Host(), request.data_dir),
        network=survey_network(Host(), request),
    )


if __name__ == "__main__":
    main()
