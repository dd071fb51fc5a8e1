# shellcheck shell=bash
# shellcheck disable=SC2154 # pore-screen sets the options
# Brings a run's folder in step with the options and files. This works in that folder.

# Waits until no other run has the folder. The lock lasts as long as any process that we start.
lock_folder() {
    exec 9>>lock
    flock -n 9 || { echo "$me: waiting for another run in $out" >&2 && flock 9; }
}

# Writes the text $2 to the file $1, unless it is there already. Fails if it was.
update_file() {
    [[ ! -f $1 || $(<"$1") != "$2" ]] || return 1
    printf '%s\n' "$2" >"$1.new" && mv "$1.new" "$1" || exit
}

remove_results() {
    rm -f results.tsv selectivity.tsv pores.tsv charges.tsv failures.tsv report.html warnings.log
}

# Sets `device` to cpu or gpu, and `gpus` to how many share the work.
settle_device() {
    local recorded='' wanted=$device
    gpus=1 gpu_index=''
    [[ ! -f stages/plan.mk ]] || recorded=$(sed -n 's/^DEVICE := //p' stages/plan.mk)
    [[ $device != auto ]] || device=${recorded:-auto}
    [[ $device =~ ^(auto|cpu|gpu(:[0-9]+)?)$ ]] ||
        misuse "the device must be auto, cpu, gpu or gpu:N, not '$device'"
    [[ $device != gpu:* ]] || gpu_index=${device#gpu:} device=gpu
    if [[ $device == cpu || $slurm ]]; then
        [[ $device != auto ]] || device=cpu
        return
    fi
    gpus=$("$tools/pore-batches" --count-gpus)
    if ((gpus == 0)) && [[ $device == gpu && $wanted == auto && ! -f report.html ]]; then
        failure "this run was begun on a GPU, and there is none here; --device cpu starts it anew"
    fi
    [[ $device != auto ]] || { ((gpus)) && device=gpu || device=cpu; }
    [[ ! $gpu_index ]] && ((gpus)) || gpus=1
}

# Makes the script for the stage or table $1, which runs the command in the rest. `fingerprint` has
# whatever else decides its result, such as the stage before. If either has changed, all that it
# made is stale.
define_stage() {
    local file=$1 command script
    printf -v command '%q ' "${@:2}"
    # The converter is named for the batch's kind of file.
    [[ $file != hosts.h5 ]] || command="[[ \$1 == cssr ]] && exec $cssr_command-o \"\$2\""$'\n'"exec $command"
    [[ $file == hosts.h5 ]] || command="exec $command"
    script="# $version $fingerprint"$'\n'"$command-o \"\$2\""
    if [[ ! -f stages/$file || $(<"stages/$file") != "$script" ]]; then
        remove_results
        find batches -name "*.$file" -delete -o -name "*.$file.log" -delete -o -name '*.done' -delete
        update_file "stages/$file" "$script"
    fi
    scripts+=("$file")
}

define_step() {
    local before=''
    ((${#chain[@]} == 0)) || before=$(digest <"stages/${chain[-1]}.h5")
    fingerprint="$before $fingerprint" define_stage "$1.h5" "${@:2}"
    chain+=("$1")
}

define_table() {
    fingerprint=$(digest <"stages/$2.h5") define_stage "$1.tsv" reduce --format tsv "${@:3}"
    tables+=("$1")
    plan+="FROM_$1 := $2"$'\n'
}

digest() {
    sha256sum | cut -c1-16
}

# Refuses bad options before anything is removed.
check_options() {
    require insert --guest
    model=$("$tools/insert" "${options_insert[@]}" --print-forcefield) || exit
    IFS=, read -ra guests <<<"$(values_of insert --guest | paste -sd,)"
    guests=("${guests[@]// /}")
    [[ $selectivity || ${#guests[@]} == 1 || ${guests[0],,} == "${guests[1],,}" ]] ||
        selectivity=${guests[0]}/${guests[1]}
    local IFS=, guest
    for guest in ${selectivity/\//,}; do
        [[ ,${guests[*],,}, == *",${guest,,},"* && $selectivity == ?*/?* ]] ||
            misuse "--selectivity takes two of the guests, as A/B, not '$selectivity'"
    done
}

define_stages() {
    local version fingerprint='' cssr_command plan='' chain=() tables=() scripts=() file
    version=$("$tools/insert" --version)
    printf -v cssr_command '%q ' cssr2h5 --keep-going --files0-from - "${options_cssr2h5[@]}"
    define_step hosts cif2h5 --keep-going --files0-from - "${options_cif2h5[@]}"
    fingerprint="on the $device; model $(digest <<<"$model")"
    define_step insert insert --keep-going "${options_insert[@]}"
    define_table results insert --of insert
    [[ ! $selectivity ]] || define_table selectivity insert --selectivity "$selectivity"
    for file in stages/*.h5 stages/*.tsv; do
        [[ " ${scripts[*]} " != *" ${file#stages/} "* ]] || continue
        remove_results
        find batches -name "*.${file#stages/}*" -delete
        rm "$file"
    done
    update_file stages/plan.mk "${plan}CHAIN := ${chain[*]}
TABLES := ${tables[*]}
DEVICE := $device" || true
}

plan_screen() {
    local parts=$((8 * cores)) largest=250 state
    mkdir -p stages batches
    settle_device
    [[ $device == cpu ]] || parts=$((2 * gpus)) largest=2500
    [[ ! $slurm ]] || parts=1
    state=$("$tools/pore-batches" --folder batches --parts "$parts" --largest "$largest" \
        ${batch:+--batch "$batch"} -- "${files[@]}") || exit
    [[ $state == unchanged ]] || remove_results
    define_stages
}
