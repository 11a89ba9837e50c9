"""A network fit on the server: its `data` is uploaded and read, and `fits` are made from it and exported."""
