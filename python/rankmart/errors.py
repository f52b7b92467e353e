"""Failures that a user can fix. The CLI prints only the message, and exits with 2."""


class RankmartError(Exception):
    """The base class. The message names the cause and the fix."""


class InputError(RankmartError):
    """A file, frame or relation cannot be read as it stands."""


class SettingsError(RankmartError):
    """A flag, var or key in rankmart.yml has a value that cannot be used."""


class WarehouseError(RankmartError):
    """The database, or dbt on it, could not do what was asked."""
