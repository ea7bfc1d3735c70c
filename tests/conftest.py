import gc
import os

# As in the pipeline's jobs. Tests run side by side, where idle BLAS threads spin on a busy core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# With so many libraries loaded, collecting at Python's usual rate takes a twentieth of the time.
gc.set_threshold(50_000)
