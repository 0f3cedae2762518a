"""A relocatable Clang offload toolchain, for clusters with no root, network or usable Clang."""
