"""Failures that a user can mend. The CLI prints the message alone and exits with 2."""


class RankmartError(Exception):
    """Base class. The message names the cause and the way out."""


class InputError(RankmartError):
    """A file, frame or relation cannot be read as it stands."""


class SettingsError(RankmartError):
    """A flag, var or key in rankmart.yml has a value that cannot be used."""


class WarehouseError(RankmartError):
    """The database, or dbt on it, could not do what was asked."""
