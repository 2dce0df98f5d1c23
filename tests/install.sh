#!/usr/bin/env bash
# Install the last commit in a new environment outside the checkout, and use it there.
#   tests/install.sh wheel|git [train]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export CHAIRSIDE_CACHE="$work/cache"
"${PYTHON:-python3}" -m venv env
pip=(env/bin/python -m pip --quiet --disable-pip-version-check)

if [[ ${1:-wheel} == git ]]; then
  "${pip[@]}" install --no-compile "git+file://$root"
  # Older pips take no extra beside a file URL, so it is added to what is now installed.
  [[ -z ${2:-} ]] || "${pip[@]}" install --no-compile -c "$root/constraints.txt" "chairside[$2]"
else
  mkdir source
  git -C "$root" archive HEAD | tar -x -C source
  "${pip[@]}" wheel --no-deps ./source
  "${pip[@]}" install --no-compile -c source/constraints.txt "$(echo chairside-*.whl)${2:+[$2]}"
  rm -r source
fi

env/bin/chairside demo --no-serve | grep "Posted 0 notes"
echo "Please add a baseline." | env/bin/chairside tag - --json | grep '"tag": "Todo"'
if [[ ${2:-} == train ]]; then
  env/bin/python - <<'PYTHON'
with open("papers.csv", "w") as file:
    print("title,abstract,rating", file=file)
    for n in range(80):
        print(f"Made-up paper {n},We show that the method is {'very ' * (n % 9)}good.,{n % 9}", file=file)
PYTHON
  env/bin/python -m training.gamma --corpus papers.csv --max-steps 2 | grep "To export it"
fi
echo "The installed package works."
