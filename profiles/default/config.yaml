# Snakemake applies this to every run, on a cluster too.
cores: all
# Outputs appear whole or not at all, so an interrupted job is simply run again.
rerun-incomplete: true
# Digests in file names already cover code, options and libraries.
rerun-triggers: mtime
# The few rules written in Python take a millisecond each, and a new process takes a second.
force-use-threads: true
scheduler: greedy
