# shellcheck shell=bash
# shellcheck disable=SC2154 # pore-screen sets the options
# What is written and said of a finished screen. This works in the run's folder.

# A material has failed if its status is a cause, and not one of the words for a physical result.
physical='^(ok|unconverged|blocked|no-charges|overflow)$'

write_failures() {
    local tables=()
    for table in structure pores charges results; do
        [[ ! -f $table.tsv ]] || tables+=("$table.tsv")
    done
    find batches -name '*.log' | sort | xargs -r sed '/the status column of reduce says why/d; /no material matches/d' >warnings.log
    [[ -s warnings.log ]] || rm warnings.log
    {
        printf 'material\tcause\n'
        [[ ! -f batches/refused ]] || cat batches/refused
        awk -F '\t' -v results="$physical" 'FNR > 1 && $NF !~ results && !seen[$1]++ {
            print $1 "\t" $NF }' "${tables[@]}"
    } >.failures.new
    mv .failures.new failures.tsv
}

# Prints its input as a hidden element with the id $1, in which it can only be text.
embed() {
    printf '<pre hidden id="%s">' "$1"
    LC_ALL=C sed 's/&/\&amp;/g; s/</\&lt;/g'
    echo '</pre>'
}

write_report() {
    local table
    {
        sed '/<!-- data -->/,$d' "$data/report.html"
        "$tools/reduce" --of history "batches/$(head -n 1 batches/order).insert.h5" | embed history-data
        for table in results selectivity failures; do
            [[ ! -f $table.tsv ]] || embed "$table-data" <"$table.tsv"
        done
        cut -f 1,8 structure.tsv | embed structure-data
        sed '1,/<!-- data -->/d' "$data/report.html"
    } >.report.new
    mv .report.new report.html
}

say_summary() {
    local failed notes left_out=0
    failed=$(($(wc -l <failures.tsv) - 1))
    notes=$(awk -F '\t' -v results="$physical" '
        $NF !~ results { next }
        !seen[$1]++ { materials++ }
        $NF != "ok" && !seen[$1 FS $NF]++ { count[$NF]++ }
        END {
            printf "%d materials screened", materials
            for (status in count) printf ", %d %s", count[status], status
        }' results.tsv)
    if [[ -f stages/picked.h5 ]]; then
        left_out=$(awk -F '\t' 'NR == FNR { kept[$1]; next } $NF == "ok" && !($1 in kept) { n++ }
            END { print n + 0 }' results.tsv pores.tsv)
        notes+=", $left_out left out by --where"
    fi
    echo "$me: $notes, $failed failed; see ${out%/}/report.html" >&2
    [[ ! -f warnings.log ]] || echo "$me: there are warnings in ${out%/}/warnings.log" >&2
    ((${notes%% *} + left_out > 0 || failed == 0)) # fails if every material did
}
