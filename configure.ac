AC_PREREQ([2.69])
AC_INIT([porepipe], [0.1.0])
AC_CONFIG_SRCDIR([tools/insert.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_PROG_RANLIB
AC_PROG_AWK
AC_SYS_LARGEFILE
AC_SUBST([ARFLAGS], [cr])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

# Collects all that is missing, so that one run of configure names it all.
missing=
AC_DEFUN([NEED], [missing="$missing
  $1 (Debian: $2; conda-forge: $3)"])

AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [NEED([a C compiler with OpenMP], [gcc], [c-compiler])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [NEED([pkg-config], [pkg-config], [pkg-config])])
PKG_CHECK_MODULES([HDF5], [hdf5 >= 1.10.7], [], [NEED([HDF5 1.10.7 or newer], [libhdf5-dev], [hdf5])])
PKG_CHECK_MODULES([ZLIB], [zlib >= 1.2.9], [], [NEED([zlib], [zlib1g-dev], [zlib])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.8], [], [NEED([Jansson], [libjansson-dev], [jansson])])
PKG_CHECK_MODULES([SPGLIB], [spglib], [], [NEED([spglib], [libsymspg-dev], [spglib])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these packages are missing:$missing])])

AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [use the CUDA Toolkit in DIR (default: if nvcc is found)])],
  [], [with_cuda=check])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [flags for it])
AC_ARG_VAR([CUDA_ARCHS], [compute capabilities to build for; the last also serves newer cards (default "75 80 90")])
: "${NVCCFLAGS=-O3 -lineinfo}" "${CUDA_ARCHS=75 80 90}"
AS_CASE([$with_cuda],
  [no], [NVCC=],
  [yes|check], [AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:$CUDA_HOME/bin:/usr/local/cuda/bin])],
  [AC_PATH_PROG([NVCC], [nvcc], [], [$with_cuda/bin])])
AS_IF([test -n "$NVCC"], [
  cuda_root=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
  CUDA_LIBS="-L$cuda_root/lib64 -L$cuda_root/lib -lcudart_static -ldl -lrt -lpthread"
  for arch in $CUDA_ARCHS; do
    CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$arch,code=sm_$arch"
  done
  CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$arch,code=compute_$arch"
  AC_MSG_CHECKING([whether nvcc compiles with cuRAND])
  echo '#include <curand_kernel.h>' >conftest.cu
  AS_IF([$NVCC $NVCCFLAGS -gencode=arch=compute_$arch,code=sm_$arch -M conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([nvcc fails, or cuRAND is missing (NVIDIA: libcurand-dev); see config.log, or give --without-cuda])])
  AC_DEFINE([HAVE_CUDA], [1], [Define if the GPU kernels are built.])
], [test "$with_cuda" != no && test "$with_cuda" != check], [
  AC_MSG_ERROR([nvcc is missing (Debian: nvidia-cuda-toolkit; conda-forge: cuda-nvcc)])
])
AM_CONDITIONAL([CUDA], [test -n "$NVCC"])
AC_SUBST([CUDA_LIBS])
AC_SUBST([CUDA_GENCODE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([GPU kernels: ${NVCC:-none, so every tool runs on the CPU}])
