# Turns docs/format.md into the man page porepipe(5), so that the two cannot differ.
function roff(text) {
    gsub(/\]\([^)]*\)/, "]", text)
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (!code && sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return text ~ /^\./ ? "\\&" text : text
}

NR == 1 {
    printf ".TH POREPIPE 5 \"\" \"porepipe %s\" \"File Formats\"\n", version
    print ".SH NAME\nporepipe \\- the HDF5 stream that joins porepipe's tools\n.SH DESCRIPTION"
    next
}
/^```/ { code = !code; print code ? ".RS\n.nf" : ".fi\n.RE"; next }
code { print roff($0); next }
/^## / { print ".SH " toupper(substr($0, 4)); next }
/^\|/ {
    if (++rows > 2) {
        split($0, cells, / *\| */)
        table = cells[2] == "" ? table : cells[2]
        printf ".TP\n%s: %s\n%s\n", roff(table), roff(cells[3]), cells[4] == "" ? "\\&" : roff(cells[4])
    }
    next
}
/^$/ { rows = 0; print ".PP"; next }
{ print roff($0) }
END { print ".SH SEE ALSO\n.BR porepipe (1)" }
