# Each j prints a label with the exit code, a tab, and the command's JSON.
j() {
	label=$1
	shift
	code=0
	out=$(wikitool "$@" --json 2>/dev/null) || code=$?
	printf '%s (exit %s)\t%s\n' "$label" "$code" "$out"
}
field() { printf %s "$out" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }
