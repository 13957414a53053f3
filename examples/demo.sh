#!/usr/bin/env bash
# Streams a sample table through a server of its own. Run it as ./dev demo.
set -euo pipefail

examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mkdir -p "$examples/../build/demo"
cd "$examples/../build/demo"
python "$examples/make_payments.py" >payments.csv

show() { printf '\n$ %s\n' "$*" && "$@" 2>&1; }

coproc isoclass-server --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 2>&1
server=$COPROC_PID
trap 'kill "$server" && wait "$server"' EXIT
read -r greeting <&"${COPROC[0]}"
echo "$greeting"
[[ $greeting =~ listening\ on\ ([^,]+),\ metrics\ on\ (.+) ]]
address=${BASH_REMATCH[1]} metrics=${BASH_REMATCH[2]}

show head -n 4 payments.csv
show isoclass resample payments.csv -o balanced.csv --label label --steps smote,tomek_links \
  --lineage --server "$address"
show tail -n 3 balanced.csv

printf '\nSome of %s:\n' "$metrics"
no_proxy=127.0.0.1 python -c \
  'import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read().decode())' "$metrics" |
  grep -E '^isoclass_.*_total' | grep -v ' 0$'
printf '\nThe files are in build/demo. Stopping the server.\n'
