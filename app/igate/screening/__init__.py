"""Which process variables drive a target: frames in, frozen results out.

`question` says what is asked, `study.prepare` orders and splits the rows, and `run.run` screens them.
"""
