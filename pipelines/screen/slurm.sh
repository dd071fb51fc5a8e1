# shellcheck shell=bash
# shellcheck disable=SC2154 # pore-screen sets the options
# Runs the batches that are not done as a job array. This works in the run's folder.

# A job is named for its folder, so that a later run can find one that an earlier left behind.
job_name() {
    echo "pore-screen-$(pwd -P | digest)"
}

# A controller that does not answer may still have the job.
job_is_queued() {
    local listed
    ! listed=$(squeue --noheader --user "$(id -u)" --name "$(job_name)" --format %i) || [[ $listed ]]
}

wait_for_old_job() {
    [[ -e slurm/submitted ]] || return 0
    command -v squeue >/dev/null ||
        failure "a Slurm job may still be writing to $out; if not, remove slurm/submitted there"
    ! job_is_queued || echo "$me: waiting for the job $(job_name) of an earlier run" >&2
    while job_is_queued; do sleep 2; done
    rm slurm/submitted
}

array_limit() {
    scontrol show config | awk '
        $1 == "MaxArraySize" { size = $3 }
        match($0, /max_array_tasks=[0-9]+/) { tasks = substr($0, RSTART + 16, RLENGTH - 16) + 0 }
        END { print (tasks && tasks < size ? tasks : size + 0) }'
}

# Of $1 tasks, each takes every so many of the batches in slurm/pending.
write_task_script() {
    printf '#!/usr/bin/env bash\nset -euo pipefail\ncd %q\n' "$PWD"
    # shellcheck disable=SC2016 # expanded by the task
    printf 'export PATH=%q:$PATH\n' "$tools"
    cat <<END
export OMP_NUM_THREADS=\${SLURM_CPUS_PER_TASK:-1}
awk -v task="\$SLURM_ARRAY_TASK_ID" '(NR - 1) % $1 == task { print "batches/" \$0 ".done" }' slurm/pending |
    xargs make -s -k -f stages/screen.mk OUT=. PORE_PLANNED=yes
END
}

run_on_slurm() {
    local total tasks left
    mkdir -p slurm
    pending_batches >slurm/pending
    total=$(wc -l <slurm/pending)
    ((total)) || return 0
    command -v sbatch >/dev/null || failure "--slurm needs sbatch, which is not on the path"
    tasks=$(array_limit) || failure "Slurm does not answer"
    ((tasks)) || failure "this cluster allows no job arrays"
    tasks=$((total < tasks ? total : tasks))
    write_task_script "$tasks" >slurm/task.sh
    touch slurm/submitted
    trap 'scancel --user "$(id -u)" --name "$(job_name)"; exit 1' INT TERM
    sbatch --output slurm/%A_%a.log "${sbatch_options[@]}" --chdir "$PWD" --job-name "$(job_name)" \
        --array "0-$((tasks - 1))${jobs:+%$jobs}" slurm/task.sh >&2 9>&- || { rm slurm/submitted && exit 1; }
    while job_is_queued; do
        show_progress $((total - $(pending_batches | wc -l))) "$total"
        sleep $((SECONDS < 30 ? 1 : 10))
    done
    trap - INT TERM
    rm slurm/submitted
    left=$(pending_batches | wc -l)
    ((left == 0)) ||
        failure "$left of $total batches did not finish; see the logs in $out/slurm, and run this again"
}
