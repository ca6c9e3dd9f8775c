"""Replays the host's journal, and says whether a reboot is still owed."""

from dataclasses import asdict

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.osmeter_host.host import Host, HostError
from ansible.module_utils.osmeter_host.journal.entries import MOUNT, open_journal
from ansible.module_utils.osmeter_host.journal.replay import confirm_gone, restore, undo_scopes
from ansible.module_utils.osmeter_host.request import Request


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "request": {"type": "dict", "required": True},
            "keep_tuned": {"type": "bool", "default": False},
            "mounts_only": {"type": "bool", "default": False},
            "rebooted_without": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    )
    host, options = Host(), module.params
    may_reboot = not Request(**options["request"]).why_no_reboot(host)
    try:
        with open_journal(host, module.check_mode) as journal:
            confirm_gone(host, options["rebooted_without"])
            if options["mounts_only"]:
                result = undo_scopes(journal, [MOUNT], module.check_mode)
            else:
                result = restore(journal, options["keep_tuned"], may_reboot, module.check_mode)
    except (HostError, OSError) as error:
        module.fail_json(msg=f"Restore stopped: {error}")
    module.exit_json(**asdict(result))


if __name__ == "__main__":
    main()
