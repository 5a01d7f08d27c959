# Small logs for ../every.test.

list [list path [sim::log --os 5 --order big --tasks 3 --records 120]] \
    [list path [sim::log --os 7 --bits 64 --cpus 2 --tasks 3 --records 120]]
