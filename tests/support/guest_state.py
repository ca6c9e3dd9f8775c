"""What a run could change in a guest, read with the system's own commands rather than osmeter's."""

from lab.vm import access, bed

# Started on demand, or only at the image's first boot; they say nothing about a run.
ON_DEMAND = (
    "systemd-(hostnamed|timedated|tmpfiles-clean)|modprobe@|"
    "systemd-(sysusers|update-done|journal-catalog-update)|ldconfig"
)

READINGS = {
    "command line": "cat /proc/cmdline",
    "grub files": "find /etc/default/grub* /etc/grub.d /boot/grub/grub.cfg -type f | xargs md5sum",
    "irq masks": "grep . /proc/irq/*/smp_affinity_list /proc/irq/default_smp_affinity",
    "kernel settings": (
        "cd /sys/devices/system/cpu; grep '' online isolated smt/control"
        " /proc/sys/kernel/sched_rt_runtime_us /sys/devices/virtual/workqueue/cpumask"
        " /proc/sys/net/ipv4/tcp_wmem"
    ),
    "running services": (
        "systemctl list-units --type=service,socket,timer --state=active,failed --plain --no-legend"
        f" | awk '{{print $1, $3}}' | grep -Ev '{ON_DEMAND}'"
    ),
    "enabled services": "find /etc/systemd/system /run/systemd/transient -not -type d",
    "exports": "exportfs -s; find /etc/exports* /etc/nfs.conf* -type f | xargs md5sum",
    "mounts": "findmnt --raw --noheadings --output TARGET,SOURCE,FSTYPE; md5sum /etc/fstab",
    "firewall": "iptables -S; md5sum /etc/ufw/*.rules /etc/ufw/ufw.conf",
    "listening ports": "ss --no-header -ltun | awk '{print $1, $5}'",
    "our processes": "pgrep -l 'osmeter|fio|iperf3'",
    "our files": "find /etc /home /mnt /opt /root /run /srv /tmp /var -xdev -name '*osmeter*'",
    "slow disk": "ls -A /srv/slow",
    "packages": "dpkg-query --show --showformat '${Package}\\n'",
    "boot": "cat /proc/sys/kernel/random/boot_id",
}
# A restore leaves the packages that it installed, and may reboot.
RESTORED = [name for name in READINGS if name not in ("packages", "boot")]
SEPARATOR = "=== next reading ==="


def read_state(guest):
    """Each reading's lines, as a set."""
    script = f"; echo {SEPARATOR}; ".join(f"({command}) || true" for command in READINGS.values())
    parts = access.shell(guest, script).split(SEPARATOR)
    return {
        name: set(part.strip().splitlines()) for name, part in zip(READINGS, parts, strict=True)
    }


def read_states():
    return bed.on_both(read_state)


def differences(before, after, readings=READINGS):
    """Lines that went (-) or came (+), for the states of both guests."""
    return [
        f"{guest.name}: {name}: {sign} {line}"
        for guest in before
        for name in readings
        for sign, one, other in (("-", before, after), ("+", after, before))
        for line in sorted(one[guest][name] - other[guest][name])
    ]
