# shellcheck shell=bash
# shellcheck disable=SC2154 # pore-screen sets the options
# Brings a run's folder in step with the options and files. This works in that folder.

# Writes the text $2 to the file $1, unless it is there already. Fails if it was.
update_file() {
    [[ ! -f $1 || $(<"$1") != "$2" ]] || return 1
    printf '%s\n' "$2" >"$1.new" && mv "$1.new" "$1" || exit
}

result_files=({results,selectivity,structure,pores,charges,failures}.tsv warnings.log)

remove_results() {
    rm -f report.html "${result_files[@]}"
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
    if ((gpus <= ${gpu_index:-0})) && [[ $device == gpu ]]; then
        [[ $wanted == auto ]] || failure "there is no such GPU here; try --device cpu"
        failure "this run was begun on a GPU, and there is none here; --device cpu starts it anew"
    fi
    [[ $device != auto ]] || { ((gpus)) && device=gpu || device=cpu; }
    [[ $device == gpu && ! $gpu_index ]] || gpus=1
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

pores_of_one_atom() {
    "$tools/cssr2h5" <<<$'3 3 3\n90 90 90\n1 0\n0 x\n1 C 0 0 0' | stage pores --device cpu --keep-going
}

# One atom is enough to try them on.
check_pore_options() {
    local table test column
    table=$(pores_of_one_atom | POREPIPE_IN_PIPELINE=1 "$tools/reduce" --of structure,pores) || exit 2
    ((${#options_h5pick[@]})) || return 0
    while read -r test; do
        column=${test%%[<>=! ]*}
        [[ $'\t'${table%%$'\n'*}$'\t' == *$'\t'"$column"$'\t'* ]] ||
            misuse "--where comes before charges and insert, and structure and pores have no column '$column'"
    done < <(values_of h5pick --where)
    pores_of_one_atom 2>/dev/null | stage h5pick 2>&1 >/dev/null |
        { ! grep -v 'no material matches' >&2; } || exit 2
}

# Refuses bad options before anything is removed.
check_options() {
    require insert --guest
    model=$("$tools/insert" "${options_insert[@]}" --print-forcefield) || exit
    mapfile -t guests < <(awk '$1 == "guest" { print $2 }' <<<"$model")
    [[ $selectivity || ${#guests[@]} == 1 ]] || selectivity=${guests[0]}/${guests[1]}
    [[ ! $with_charges ]] || charge_model=$("$tools/charges" "${options_charges[@]}" --print-parameters) || exit
    [[ ! $charge_table ]] || charge_model=$(digest <"$charge_table") || exit
    [[ ! $with_pores ]] || check_pore_options
    local IFS=, guest
    for guest in ${selectivity/\//,}; do
        [[ ,${guests[*],,}, == *",${guest,,},"* && $selectivity == ?*/?* ]] ||
            misuse "--selectivity takes two of the guests, as A/B, not '$selectivity'"
    done
}

# The force field whatever the guests, so that changing them does not redo the pores.
host_model() {
    local path forcefields=()
    while read -r path; do forcefields+=(--forcefield "$path"); done < <(values_of pores --forcefield)
    value_of pores --probe || value=N2
    "$tools/insert" "${forcefields[@]}" --guest "He,$value" --print-forcefield 2>/dev/null
}

define_stages() {
    local version fingerprint='' cssr_command joined=insert plan='' chain=() tables=() scripts=() file
    version=$("$tools/insert" --version)
    printf -v cssr_command '%q ' cssr2h5 --keep-going --files0-from - "${options_cssr2h5[@]}"
    define_step hosts cif2h5 --keep-going --files0-from - "${options_cif2h5[@]}"
    define_table structure hosts --of structure
    if [[ $with_pores ]]; then
        fingerprint="on the $device; model $(host_model | digest)"
        define_step pores pores --keep-going --void-fraction "${options_pores[@]}"
        define_table pores pores --of pores
        joined+=,pores
    fi
    fingerprint=''
    ((${#options_h5pick[@]} == 0)) || define_step picked h5pick "${options_h5pick[@]}"
    if [[ $with_charges ]]; then
        fingerprint=$(digest <<<"$charge_model")
        define_step charges charges --keep-going "${options_charges[@]}"
        define_table charges charges --of charges
        joined+=,charges
    fi
    fingerprint="on the $device; model $(digest <<<"$model")"
    define_step insert insert --keep-going "${options_insert[@]}"
    define_table results insert --of "$joined"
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
    local parts=$((8 * cores)) largest=250 state file
    mkdir -p stages batches
    settle_device
    [[ $device == cpu ]] || parts=$((2 * gpus)) largest=2500
    [[ ! $slurm ]] || parts=1
    state=$("$tools/pore-batches" --folder batches --parts "$parts" --largest "$largest" \
        ${batch:+--batch "$batch"} -- "${files[@]}") || exit
    [[ $state == unchanged ]] || remove_results
    for file in "${result_files[@]}"; do # edited since, or left by a run that was cut short
        [[ ! $file -nt report.html ]] || remove_results
    done
    find batches -name '*.log' -empty -delete
    define_stages
}
