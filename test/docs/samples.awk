# Writes each ```c block of a Markdown file to <prefix>-<line>.<kind>.c, where kind is one of:
#
#   run       A block with a main, as it stands.
#   link      The same, after a line <!-- not run -->.
#   fragment  Any other block. Its definitions go to file scope and its statements into a function. It may use
#             `executor`, `future`, and what a line <!-- given: declarations --> before it declares.
#
# A ```cpp block is a whole program, and goes to <prefix>-<line>.<kind>.cpp.

function starts_definition(line) {
    return line ~ /^(#|static |typedef |(struct|enum|union) ([a-z_0-9]+ )?\{)/ ||
           (line ~ /^[a-z_][a-z_0-9 ]* \**[a-z_0-9]+\(/ && line !~ /^(else|return) /)
}

function numbered(i) {
    return "#line " (fence + i) " \"" FILENAME "\"\n" lines[i] "\n"
}

function write_program(kind,    i, text) {
    text = numbered(1)
    for (i = 2; i <= count; i++) text = text lines[i] "\n"
    printf "%s", text > (prefix "-" fence "." kind "." language)
}

function write_fragment(    i, code, defining, depth, definitions, statements, returns_value) {
    for (i = 1; i <= count; i++) {
        if (starts_definition(lines[i])) defining = 1
        if (!defining) {
            statements = statements numbered(i)
            if (lines[i] ~ /return [^;]*[^; ]/ && lines[i] !~ /^ *\/[*\/]/) returns_value = 1
            continue
        }
        definitions = definitions numbered(i)
        code = lines[i]
        gsub(/"[^"]*"|\/\*.*\*\/|\/\/.*/, "", code)
        depth += gsub(/\{/, "{", code) - gsub(/\}/, "}", code)
        if (depth == 0 && code ~ /^#|[;}] *$/) defining = 0
    }
    printf "#include \"prelude.h\"\n#line %d \"%s\"\n%s\n%s%s sample(void) {\n%s%s}\n", fence - 1, FILENAME, given,
        definitions, (returns_value ? "int" : "void"), statements, (returns_value ? "return 0;" : "") \
        > (prefix "-" fence ".fragment.c")
}

fence && /^ *```/ {
    if (has_main || language == "cpp") write_program(not_run ? "link" : "run")
    else write_fragment()
    fence = not_run = 0
    given = ""
    next
}
fence {
    lines[++count] = substr($0, indent)
    if (/int main\(/) has_main = 1
    next
}
/^ *```(c|cpp) *$/ { fence = FNR; indent = index($0, "`"); language = substr($1, 4); count = has_main = 0; next }
/^ *<!-- not run -->/ { not_run = 1; next }
/^ *<!-- given: .*-->/ { sub(/^ *<!-- given: /, ""); sub(/-->.*/, ""); given = given $0; next }
NF { given = ""; not_run = 0 }
