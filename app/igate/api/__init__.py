"""The Python calls that `igate` exports. The command line is a thin layer over them."""
