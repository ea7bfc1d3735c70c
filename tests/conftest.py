import os

# As in the pipeline's jobs. Tests run side by side, where idle BLAS threads spin on a busy core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
