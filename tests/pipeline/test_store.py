"""What one job stores, the next reads back unchanged."""

import numpy as np
import pytest

from ludochain.pipeline.store import StoredArrays, write_arrays


def test_arrays_of_any_shape_and_type_come_back_as_they_were(tmp_path):
    grid = np.arange(6.0).reshape(2, 3)
    arrays = {
        "one/flag": np.asarray(True),
        "text": np.array(["", "été"]),
        "odd bytes": np.arange(3, dtype=np.int8),
        "transposed": grid.T,
        "strided": np.arange(9)[::2],
        "records": np.array([(1, 2.5)], [("a", "i2"), ("b", "f8")]),
        "empty": np.empty((0, 2)),
    }
    write_arrays(tmp_path / "a.npz", [{}, arrays])
    stored = StoredArrays(tmp_path / "a.npz")
    assert stored[0] == {}
    assert list(stored[1]) == list(arrays)
    for name, array in stored[1].items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)
        assert array.flags.aligned
        assert array.flags.writeable


def test_objects_are_refused(tmp_path):
    with pytest.raises(TypeError):
        write_arrays(tmp_path / "a.npz", [{"objects": np.array([object()])}])
