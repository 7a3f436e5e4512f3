# The project's own documentation is checked by `make lint`.
exclude: [internal]
