"""The installed library's functions, for the tests and benchmarks."""

import ctypes

from support import BIN

SOLID, DEVICE = 1, 2


def address(array):
    if array is None:
        return None
    return ctypes.c_void_p(array.ctypes.data if hasattr(array, "ctypes") else array.data.ptr)


def outputs_for(xyz, lmax, order, module):
    shapes = [(len(xyz), *[3] * axes, (lmax + 1) ** 2) for axes in range(order + 1)]
    return [module.ones(shape, xyz.dtype) for shape in shapes]


class Calculator:
    def __init__(self, lmax, flags=0):
        self.library, self.handle = ctypes.CDLL(BIN.parent / "libporepipe.so.0"), ctypes.c_void_p()
        self.status = self.library.porepipe_sph_create(ctypes.byref(self.handle), lmax, flags)

    def __del__(self):
        self.library.porepipe_sph_destroy(self.handle)

    def bind(self, xyz, outputs, stream=None):
        """A function that makes the call, and returns its status."""
        name = "porepipe_sph_compute" + ("" if stream is None else "_device")
        function = self.library[name + ("_f" if xyz.itemsize == 4 else "")]
        arguments = [address(xyz), ctypes.c_size_t(len(xyz))]
        arguments += [address(array) for array in [*outputs, None, None][:3]]
        arguments += [] if stream is None else [ctypes.c_void_p(stream)]
        return lambda: function(self.handle, *arguments)
