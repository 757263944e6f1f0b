#!/bin/sh
# step.sh IN_DIR OUT_DIR: checks a drop, and marks its tables as ready only if nothing failed.
mkdir -p "$2" && rm -f "$2/READY" || exit 2
lines=$(cycle "$1" "$2" --outputs report,archive,parquet)
status=$?
if [ "$status" -eq 0 ]; then touch "$2/READY"; else echo "$lines" >&2; fi
exit "$status"
