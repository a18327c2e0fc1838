#!/usr/bin/env bash
# Run the demo through a real Slurm on loopback, with conda. Arguments go to `wordorder run`.
#
# It needs root, `conda` and `wordorder` on the PATH, and Debian's slurmctld, slurmd, slurm-client
# and munge. It writes /etc/slurm/slurm.conf, since the executor hides SLURM_CONF from its jobs.
set -euo pipefail

config=/etc/slurm/slurm.conf
if [ -e $config ]; then
    echo "$config exists, so this machine has a Slurm of its own. Use a throwaway one." >&2
    exit 1
fi
state=$(mktemp -d)
chmod 755 "$state"
work=${WORK:-$state/work}
daemons=()
finish() {
    scancel --me 2>/dev/null || true
    # A job can end only while its controller lives.
    while [ -n "$(squeue --noheader 2>/dev/null)" ]; do sleep 1; done
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -f $config
}
trap finish EXIT

mkdir -p "$work" "$state/spool" "$(dirname $config)"
cat >$config <<CONFIG
ClusterName=loopback
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/spool
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
# With no accounting, squeue must remember finished jobs.
MinJobAge=86400
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(free -m | awk '/Mem/ {print $2}')
PartitionName=all Nodes=ALL Default=YES State=UP
CONFIG

mungekey --create --keyfile="$state/munge.key"
munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" 2>"$state/munge.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
    $daemon -D 2>"$state/$daemon.log" &
    daemons+=($!)
done
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ] && break
    sleep 1
done

cd "$work"
options=(--profile "${PROFILE:-slurm}" --max-threads "$(nproc)" --seconds-between-status-checks 1)
if [ "${PROFILE:-slurm}" = slurm ]; then
    options+=(--slurm-status-command squeue --slurm-no-account --slurm-init-seconds-before-status-checks 2)
fi
wordorder run --use-conda "${options[@]}" "$@"
echo "The results are in $work. Slurm's jobs ended as follows:"
squeue --noheader --states=all --format=%T | sort | uniq -c
